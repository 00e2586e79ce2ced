-- kwlsp, the language server for keyword files (*_kw.md). Needs Neovim 0.11.
-- This file stands alone: copy it to lsp/kwlsp.lua in your configuration and call vim.lsp.enable('kwlsp').

local SEARCHED_FOLDERS = 500 -- most folders of a book hold a keyword file, so a short search finds one
local NO_BOOKS = { '.git', '.hg', '.svn', '.venv', 'node_modules', 'site-packages' }

local function is_keyword_file(name)
  return vim.endswith(name, '_kw.md')
end

--- Breadth first, blind to .gitignore, through at most `limit` folders.
local function has_book(top, limit)
  local folders = { top }
  for index, folder in ipairs(folders) do
    if index > limit then
      break
    end
    for name, kind in vim.fs.dir(folder) do
      if is_keyword_file(name) then
        return true
      elseif kind == 'directory' and not vim.list_contains(NO_BOOKS, name) then
        table.insert(folders, name == 'docs' and index + 1 or #folders + 1, vim.fs.joinpath(folder, name))
      end
    end
  end
  return false
end

--- The nearest folder above `file` that holds one of `names`. A home folder under git is no project.
local function above(file, names)
  local home = vim.fs.normalize('~')
  for folder in vim.fs.parents(file) do
    for _, name in ipairs(folder == home and {} or names) do
      if vim.uv.fs_stat(vim.fs.joinpath(folder, name)) then
        return folder
      end
    end
  end
end

--- With no project marker, the sources are taken to lie beside the book's `docs` folder.
local function beside_book(file)
  for folder in vim.fs.parents(file) do
    local parent = vim.fs.dirname(folder)
    if vim.fs.basename(folder) == 'docs' and vim.fs.basename(parent) ~= 'docs' then
      return parent
    end
  end
  return vim.fs.dirname(file)
end

--- Whether sourceFiles or sourceNavigation is on, here or in the root's files. `what` is the name's second word.
local function is_on(root, what)
  local chosen = vim.tbl_get(vim.lsp.config.kwlsp, 'settings', 'kwlsp', 'source' .. what)
  if chosen ~= nil then
    return chosen
  end
  for _, name in ipairs({ 'kwlsp.toml', 'pyproject.toml' }) do
    local path = vim.fs.joinpath(root, name)
    for _, line in ipairs(vim.fn.filereadable(path) == 1 and vim.fn.readfile(path) or {}) do
      local letters = line:lower():gsub('\n', '') -- These are the NULs of UTF-16.
      local value = letters:match('^[^#]*source[-_]?' .. what:lower() .. '["\']?%s*=%s*(%a+)')
      if value then
        return value == 'true'
      end
    end
  end
  return false
end

local function root_dir(buffer, on_dir)
  local file = vim.fs.normalize(vim.api.nvim_buf_get_name(buffer), { expand_env = false })
  if file == '' or file:match('^%a[%w+.-]+:/') then
    return
  end
  local project = above(file, { 'kwlsp.toml', '.git' }) or above(file, { 'pyproject.toml' })
  local root = project or beside_book(file)
  if is_on(root, 'Navigation') then
    return on_dir(root)
  elseif vim.bo[buffer].filetype ~= 'markdown' and not is_on(root, 'Files') then
    return
  end
  local served = vim.iter(vim.lsp.get_clients({ name = 'kwlsp' })):any(function(client)
    return client.root_dir == root
  end)
  if
    served
    or is_keyword_file(file)
    or has_book(vim.fs.dirname(file), 1)
    or has_book(project or vim.fs.joinpath(root, 'docs'), SEARCHED_FOLDERS)
  then
    on_dir(root)
  end
end

--- Has findings pushed: Neovim pulls a buffer's only when that buffer changes, and so misses a deleted link target.
local function before_init(params)
  params.capabilities.textDocument.diagnostic = nil
end

local function on_attach(client, buffer)
  local function define(name, title, command, arguments)
    vim.api.nvim_buf_create_user_command(buffer, name, function()
      client:exec_cmd({ title = title, command = command, arguments = arguments }, { bufnr = buffer })
    end, { desc = title })
  end
  define('KwlspRebuildIndex', 'Rebuild the index', 'kwlsp.rebuildIndex')
  define('KwlspGenerate', 'Write or refresh the book', 'kwlsp.generate', { vim.uri_from_fname(client.root_dir) })
end

---@type vim.lsp.Config
return {
  cmd = { 'kwlsp', 'serve', '--stdio' },
  root_dir = root_dir, -- It also chooses the buffers, since a file of any type may have a page.
  before_init = before_init,
  on_attach = on_attach,
}

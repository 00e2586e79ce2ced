-- The plugin and the real server in headless Neovim. Run by nvim.sh.

local work = vim.env.WORK
local project = work .. '/project'
local KEYWORDS, DOCS = project .. '/docs/shop/cart.py_kw.md', project .. '/docs/shop/cart.py_docs.md'
local EDITOR = ('Neovim %d.%d'):format(vim.version().major, vim.version().minor)
local failed = false

local function test(name, body)
  local passed, reason = xpcall(body, debug.traceback)
  io.stdout:write(('%s %s: %s\n%s'):format(passed and '✔' or '✖', EDITOR, name, passed and '' or reason .. '\n'))
  failed = failed or not passed
  vim.cmd('silent! cclose | silent! lclose | silent! only')
end

local function eventually(what, condition)
  assert(vim.wait(60000, condition, 20), 'timed out waiting for ' .. what)
end

local function equal(actual, expected)
  assert(vim.deep_equal(actual, expected), vim.inspect(actual) .. ' is not ' .. vim.inspect(expected))
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n')
end

local function has(string, part)
  return string:find(part, 1, true) ~= nil
end

local function write(path, lines)
  vim.fn.mkdir(vim.fs.dirname(path), 'p')
  vim.fn.writefile(lines, path)
end

local function client()
  return vim.lsp.get_clients({ name = 'kwlsp', bufnr = 0 })[1]
end

--- Opens the file as it is on disk, with the cursor on `word`.
local function open(path, word)
  vim.cmd('silent edit! ' .. vim.fn.fnameescape(path))
  vim.cmd('silent edit!') -- the first only switches to a buffer that is already loaded
  eventually('kwlsp to attach', client)
  vim.fn.cursor(1, 1)
  assert(not word or vim.fn.search('\\V' .. word, 'c') > 0)
end

--- The root that the plugin picks for a new file, or nil if it would not start.
local function root_of(path, filetype)
  write(path, {})
  local buffer, root = vim.api.nvim_create_buf(false, true), nil
  vim.api.nvim_buf_set_name(buffer, path)
  vim._with({ noautocmd = true }, function()
    vim.bo[buffer].filetype = filetype or 'markdown'
  end)
  vim.lsp.config.kwlsp.root_dir(buffer, function(folder)
    root = folder
  end)
  vim.api.nvim_buf_delete(buffer, {})
  return root
end

--- Calls a function of vim.lsp.buf that makes a list, and returns the list.
local function listed(call)
  local items
  call({
    on_list = function(list)
      items = list.items
    end,
  })
  vim.wait(5000, function()
    return items ~= nil
  end)
  return items or {}
end

local function lists(call, part)
  eventually(part .. ' to be listed', function()
    return vim.iter(listed(call)):any(function(item)
      return has(vim.fs.basename(item.filename) .. ':' .. item.lnum .. ' ' .. item.text, part)
    end)
  end)
end

local function findings_become(codes)
  eventually('the findings ' .. vim.inspect(codes), function()
    local warnings = vim.diagnostic.get(0, { severity = vim.diagnostic.severity.WARN })
    return vim.deep_equal(codes, vim.iter(warnings):map(function(finding)
      return finding.code
    end):totable())
  end)
end

vim.opt.runtimepath:prepend(work .. '/plugin')
vim.opt.shortmess:append('F')
vim.cmd('filetype on')

-- Neovim offers to watch files only on macOS and Windows. Here it offers too, and records what it is asked to watch.
local watchers = {}
vim.lsp.config('kwlsp', {
  capabilities = { workspace = { didChangeWatchedFiles = { dynamicRegistration = true } } },
  handlers = {
    ['client/registerCapability'] = function(_, params)
      for _, registration in ipairs(params.registrations) do
        vim.list_extend(watchers, vim.tbl_get(registration, 'registerOptions', 'watchers') or {})
      end
      return vim.NIL
    end,
  },
})
vim.lsp.enable('kwlsp')

test('finds the root, and only where there is a book', function()
  equal(root_of(project .. '/notes/plan.md'), project)
  equal(root_of(project .. '/notes/plan.py', 'python'), nil)
  write(work .. '/plain/.git/HEAD', {})
  write(work .. '/plain/node_modules/theirs/a.js_kw.md', {})
  equal(root_of(work .. '/plain/README.md'), nil)
  equal(root_of(work .. '/unmarked/docs/docs/src/a.py_docs.md_kw.md'), work .. '/unmarked')
  equal(root_of(work .. '/unmarked/README.md'), work .. '/unmarked')
  equal(root_of(work .. '/loose.md'), nil)
  write(work .. '/plain/part/kwlsp.toml', {})
  equal(root_of(work .. '/plain/part/docs/a.py_kw.md'), work .. '/plain/part')
end)

test('goes to the declaration with CTRL-]', function()
  open(KEYWORDS, 'ShoppingCart')
  equal(client().root_dir, project)
  eventually('the jump', function()
    return pcall(vim.cmd, 'silent normal! \29')
  end)
  equal({ vim.fn.expand('%:t'), vim.fn.line('.') }, { 'cart.py', 4 })
end)

test('shows the hover, beside another Markdown server', function()
  open(KEYWORDS, 'ShoppingCart')
  local answers = {
    initialize = { capabilities = { hoverProvider = true } },
    ['textDocument/hover'] = { contents = 'From the other server' },
  }
  local function other()
    local function request(method, _, reply)
      reply(nil, answers[method])
      return true, 0
    end
    return { request = request, notify = function() end, is_closing = function() end, terminate = function() end }
  end
  local id = vim.lsp.start({ name = 'other', cmd = other })
  eventually('both servers', function()
    return #vim.lsp.get_clients({ bufnr = 0 }) == 2
  end)
  vim.lsp.buf.hover()
  eventually('the hover', function()
    return vim.b.lsp_floating_preview ~= nil
  end)
  local hover = text(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview))
  vim.lsp.buf_detach_client(0, id)
  assert(has(hover, 'Holds items until they are paid for') and has(hover, 'From the other server'), hover)
end)

test('finds a symbol by its initials', function()
  open(KEYWORDS)
  lists(function(options)
    vim.lsp.buf.workspace_symbol('bdp', options)
  end, 'till.h:3 [Class] BankDepositPlan')
end)

test('marks a broken link, and clears it with the quick fix', function()
  open(KEYWORDS, 'Original File')
  vim.cmd('silent substitute#(../../#(../#')
  findings_become({ 'broken-link' })
  local finding = vim.diagnostic.get(0, { severity = vim.diagnostic.severity.WARN })[1]
  vim.fn.cursor(finding.lnum + 1, finding.col + 1)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.isPreferred
    end,
  })
  findings_become({})
  equal(text(0), table.concat(vim.fn.readfile(KEYWORDS), '\n'))
end)

test('sees a change made on disk', function()
  open(KEYWORDS)
  vim.fn.append('$', 'See [the guide](./guide.md).')
  findings_become({ 'broken-link' })
  write(project .. '/docs/shop/guide.md', { '# Guide' })
  findings_become({})
end)

test('matches the files that the server asks it to watch', function()
  open(KEYWORDS)
  eventually('the registration', function()
    return #watchers > 0
  end)
  local function is_watched(name)
    return vim.iter(watchers):any(function(watcher)
      return vim.glob.to_lpeg(watcher.globPattern):match(project .. '/' .. name) ~= nil
    end)
  end
  equal(vim.tbl_map(is_watched, { 'docs/a.py_kw.md', 'kwlsp.toml', 'pyproject.toml', 'a.png' }), { true, true, true, false })
end)

test('lists references and the outline', function()
  open(DOCS, 'Pricing')
  lists(function(options)
    vim.lsp.buf.references(nil, options)
  end, 'cart.py_kw.md:13')
  open(KEYWORDS)
  lists(vim.lsp.buf.document_symbol, 'add_item')
end)

test('lists the uses and the implementations of an entry', function()
  local gift = project .. '/shop/gift.py'
  write(gift, { 'from shop.cart import ShoppingCart', 'class GiftCart(ShoppingCart): ...' })
  open(KEYWORDS, 'ShoppingCart')
  lists(function(options)
    vim.lsp.buf.references(nil, options)
  end, 'gift.py:1 from shop.cart')
  lists(vim.lsp.buf.implementation, 'gift.py:2 class GiftCart')
  vim.fn.delete(gift)
end)

test('folds, highlights and shows inlay hints', function()
  open(KEYWORDS, 'ShoppingCart')
  vim.wo.foldmethod, vim.wo.foldexpr, vim.wo.foldlevel = 'expr', 'v:lua.vim.lsp.foldexpr()', 99
  eventually('folds', function()
    return vim.fn.foldlevel(13) > vim.fn.foldlevel(9)
  end)
  vim.wo.foldmethod = 'manual'
  vim.lsp.buf.document_highlight()
  eventually('the highlight', function()
    local marks = vim.api.nvim_buf_get_extmarks(0, -1, { 12, 0 }, { 12, -1 }, { details = true })
    return has(vim.inspect(marks), 'LspReference')
  end)
  vim.lsp.inlay_hint.enable()
  eventually('the hint', function()
    return has(vim.inspect(vim.lsp.inlay_hint.get({ bufnr = 0 })), 'class · cart.py:4')
  end)
  vim.lsp.inlay_hint.enable(false)
end)

test('colours names by kind and dims mere words, in keyword files only, until that is turned off', function()
  --- The default theme's highlight group for the token under the cursor.
  local function group()
    vim.cmd.redraw() -- Tokens are highlighted as their lines are drawn.
    local token = vim.tbl_get(vim.lsp.semantic_tokens.get_at_pos() or {}, 1, 'type')
    local name = token and '@lsp.type.' .. token
    return name and vim.fn.synIDattr(vim.fn.synIDtrans(vim.fn.hlID(name)), 'name')
  end
  local function becomes(word, expected)
    vim.fn.cursor(1, 1)
    assert(vim.fn.search(word, 'c') > 0)
    eventually(word .. ' to be ' .. tostring(expected), function()
      return group() == expected
    end)
  end
  local function configure(settings)
    client().settings = { kwlsp = settings }
    client():notify('workspace/didChangeConfiguration', { settings = client().settings })
  end

  open(DOCS)
  local reply = client():request_sync('textDocument/semanticTokens/full', {
    textDocument = vim.lsp.util.make_text_document_params(),
  }, 60000)
  equal(reply, {})
  open(KEYWORDS)
  vim.fn.append('$', '- **`Holds`**: [about](./cart.py_docs.md)')
  becomes('Holds', 'Comment')
  becomes('ShoppingCart', 'Type')
  becomes('add_item', 'Function')
  configure({ semanticTokens = false })
  becomes('add_item', nil)
  configure({ semanticTokens = true })
  becomes('add_item', 'Function')
end)

test('completes an anchor', function()
  open(KEYWORDS, 'ricing')
  local position = vim.lsp.util.make_position_params(0, client().offset_encoding)
  local reply = client():request_sync('textDocument/completion', position, 60000)
  assert(has(vim.inspect(reply.result), 'pricing'), vim.inspect(reply))
end)

test('renames a heading, and the link to it', function()
  open(DOCS, 'Pricing')
  vim.lsp.buf.rename('What It Costs')
  eventually('the edits', function()
    return has(text(0), '## What It Costs') and has(text(vim.fn.bufnr(KEYWORDS)), '_docs.md#what-it-costs)')
  end)
end)

test('has a health check and a help page', function()
  vim.cmd('silent checkhealth kwlsp')
  local report = text(0)
  assert(report:match('OK kwlsp %d') and has(report, 'running in ' .. project) and not has(report, 'ERROR'), report)
  vim.cmd.helptags(work .. '/plugin/doc')
  vim.cmd.help('kwlsp-settings')
  equal(vim.fn.expand('%:t'), 'kwlsp.txt')
  vim.cmd('helpclose | tabclose')
end)

test('with sourceFiles, shows a code lens in a source file', function()
  local running = vim.lsp.get_clients({ name = 'kwlsp' })[1]
  running:stop()
  eventually('the server to exit', function()
    return vim.lsp.get_client_by_id(running.id) == nil
  end)
  vim.lsp.config('kwlsp', { settings = { kwlsp = { sourceFiles = true } } })
  open(project .. '/shop/cart.py')
  local lens
  eventually('the lens', function()
    if vim.lsp.codelens.enable then -- It came with 0.12.
      vim.lsp.codelens.enable(true, { bufnr = 0 })
      lens = vim.tbl_get(vim.lsp.codelens.get({ bufnr = 0 }), 1, 'lens')
    else
      vim.lsp.codelens.refresh({ bufnr = 0 })
      lens = vim.lsp.codelens.get(0)[1]
    end
    return lens ~= nil
  end)
  client():exec_cmd(lens.command)
  eventually('its page to open', function()
    return vim.startswith(vim.fn.expand('%:t'), 'cart.py_')
  end)
end)

test('serves source files with no book when kwlsp.toml says so, unless the editor says otherwise', function()
  vim.lsp.config('kwlsp', { settings = { kwlsp = { sourceFiles = false } } })
  open(work .. '/bookless/stock.py')
  equal(client().root_dir, work .. '/bookless')
  lists(function(options)
    vim.lsp.buf.workspace_symbol('Wareh', options)
  end, 'stock.py:1 [Class] Warehouse')
  vim.lsp.config('kwlsp', { settings = { kwlsp = { sourceNavigation = false } } })
  equal(root_of(work .. '/bookless/new.py', 'python'), nil)
end)

for _, running in ipairs(vim.lsp.get_clients({ name = 'kwlsp' })) do
  running:stop(true)
end
os.exit(failed and 1 or 0)

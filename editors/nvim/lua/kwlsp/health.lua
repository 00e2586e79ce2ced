-- :checkhealth kwlsp

local health = vim.health
local M = {}

local function check_executable(command)
  if type(command) ~= 'table' then
    return health.info('`cmd` is a function, so the executable is not checked')
  elseif vim.fn.executable(command[1]) == 0 then
    return health.error(('`%s` is not an executable on PATH'):format(command[1]), {
      'Run `pipx install .` in a clone of kwlsp.',
      'Or set `cmd`: see :help kwlsp-settings',
    })
  end
  local path = vim.fn.exepath(command[1])
  local started, result = pcall(function()
    return vim.system({ path, '--version' }, { text = true }):wait(30000)
  end)
  if started and result.code == 0 then
    health.ok(('%s (%s)'):format(vim.trim(result.stdout), path))
  else
    health.error(('`%s --version` failed: %s'):format(path, started and result.stderr or result))
  end
end

function M.check()
  health.start('kwlsp')
  if vim.fn.has('nvim-0.11') == 0 then
    return health.error('kwlsp needs Neovim 0.11 or newer')
  end
  check_executable(vim.lsp.config.kwlsp.cmd)
  if vim.lsp.is_enabled and not vim.lsp.is_enabled('kwlsp') then -- is_enabled came with 0.11.2
    health.warn('not enabled', "Add vim.lsp.enable('kwlsp') to init.lua.")
  end
  local clients = vim.lsp.get_clients({ name = 'kwlsp' })
  for _, client in ipairs(clients) do
    health.ok('running in ' .. (client.root_dir or 'no folder'))
  end
  if #clients == 0 then
    health.info('not running: it starts for Markdown files in a project that has a *_kw.md')
  end
end

return M

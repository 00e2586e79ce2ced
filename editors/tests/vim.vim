" The plugin and the real server in Vim, through ALE or vim-lsp. Run by vim.sh.

set nocompatible hidden noswapfile nomore encoding=utf-8
scriptencoding utf-8
let s:ale = $CLIENT ==# 'ALE'
let s:project = $WORK . '/project'
let s:keywords = s:project . '/docs/shop/cart.py_kw.md'
let s:failed = 0

let &runtimepath = join([$EDITORS_SOURCE . '/vim', $CLIENT_FOLDER, &runtimepath], ',')
filetype plugin on
let g:ale_hover_to_preview = 1
let g:ale_linters = {'markdown': ['kwlsp'], 'python': []}
let g:lsp_preview_float = 0
let g:lsp_hover_ui = 'preview'

function! s:eventually(what, Condition) abort
  let start = reltime()
  while !a:Condition()
    if reltimefloat(reltime(start)) > 60
      throw 'timed out waiting for ' . a:what
    endif
    sleep 20m
  endwhile
endfunction

function! s:open(file, word) abort
  execute 'edit' fnameescape(a:file)
  call cursor(1, 1)
  call search(a:word, 'c')
  if !s:ale
    call s:eventually('the server', {-> lsp#get_server_status('kwlsp') ==# 'running'})
  endif
endfunction

" Tells whether a window or the quickfix list shows the text.
function! s:shown(text) abort
  let lines = map(getqflist(), {_, item -> bufname(item.bufnr) . ' ' . item.text})
  for window in getwininfo()
    let lines += getbufline(window.bufnr, 1, '$')
  endfor
  return match(lines, a:text) >= 0
endfunction

function! s:warnings() abort
  if s:ale
    return len(filter(copy(ale#engine#GetLoclist(bufnr('%'))), 'v:val.text =~# "nowhere.md"'))
  endif
  return lsp#get_buffer_diagnostics_counts().warning
endfunction

function! s:root_of(file, filetype) abort
  call mkdir(fnamemodify(a:file, ':h'), 'p')
  call writefile([], a:file)
  let buffer = bufadd(a:file)
  noautocmd call setbufvar(buffer, '&filetype', a:filetype)
  return kwlsp#root(buffer)
endfunction

function! s:test_finds_the_root_only_where_kwlsp_is_wanted() abort
  call assert_equal(s:project, s:root_of(s:project . '/notes/plan.md', 'markdown'))
  call assert_equal('', s:root_of(s:project . '/notes/plan.py', 'python'))
  call assert_equal($WORK . '/unmarked', s:root_of($WORK . '/unmarked/docs/docs/a.py_docs.md_kw.md', 'markdown'))
  call assert_equal('', s:root_of($WORK . '/loose.md', 'markdown'))
  call assert_equal($WORK . '/bookless', s:root_of($WORK . '/bookless/new.py', 'python'))
  let g:kwlsp_settings = {'sourceNavigation': v:false, 'sourceFiles': v:true}
  call assert_equal('', s:root_of($WORK . '/bookless/new.py', 'python'))
  call assert_equal(s:project, s:root_of(s:project . '/notes/plan.py', 'python'))
  unlet g:kwlsp_settings
endfunction

function! s:test_marks_a_broken_link() abort
  call writefile(['', 'See [the guide](./nowhere.md).'], s:keywords, 'a')
  call s:open(s:keywords, 'ShoppingCart')
  call s:eventually('the finding', {-> s:warnings() == 1})
endfunction

function! s:test_shows_the_hover() abort
  call s:open(s:keywords, 'ShoppingCart')
  execute s:ale ? 'ALEHover' : 'LspHover'
  call s:eventually('the hover', {-> s:shown('Holds items until they are paid for')})
endfunction

function! s:test_finds_a_symbol_by_its_initials() abort
  call s:open(s:keywords, 'ShoppingCart')
  execute s:ale ? 'ALESymbolSearch bdp' : 'LspWorkspaceSymbol bdp'
  call s:eventually('the symbol', {-> s:shown('till\.h.*BankDepositPlan')})
endfunction

function! s:test_goes_to_the_declaration() abort
  call s:open(s:keywords, 'ShoppingCart')
  execute s:ale ? 'ALEGoToDefinition' : 'LspDefinition'
  call s:eventually('the jump', {-> expand('%:t') ==# 'cart.py'})
  call assert_equal([4, 7], [line('.'), col('.')])
endfunction

function! s:test_serves_source_files_with_no_book_when_kwlsp_toml_says_so() abort
  if !s:ale " It runs one process, whose root is that of the first buffer.
    call lsp#stop_server('kwlsp')
    call s:eventually('the exit', {-> lsp#get_server_status('kwlsp') !=# 'running'})
  endif
  call s:open($WORK . '/bookless/main.py', 'Warehouse(')
  execute s:ale ? 'ALEGoToDefinition' : 'LspDefinition'
  call s:eventually('the jump', {-> expand('%:t') ==# 'stock.py'})
  execute s:ale ? 'ALESymbolSearch Wareh' : 'LspWorkspaceSymbol Wareh'
  call s:eventually('the symbol', {-> s:shown('stock\.py.*Warehouse')})
endfunction

function! s:run(_) abort
  let source = readfile($EDITORS_SOURCE . '/tests/vim.vim')
  for name in filter(map(source, {_, line -> matchstr(line, '^function! s:test_\zs\w\+')}), '!empty(v:val)')
    let v:errors = []
    try
      call s:test_{name}()
    catch
      call add(v:errors, v:exception . ' at ' . v:throwpoint)
    endtry
    let title = printf('%s Vim with %s: %s', empty(v:errors) ? '✔' : '✖', $CLIENT, tr(name, '_', ' '))
    call writefile([title] + v:errors, $WORK . '/report', 'a')
    let s:failed = s:failed || !empty(v:errors)
    silent! pclose | cclose
    call win_gotoid(s:window)
    silent! only
  endfor
  execute s:failed ? 'cquit' : 'qall!'
endfunction

let s:window = win_getid()
autocmd VimEnter * call timer_start(0, function('s:run'))

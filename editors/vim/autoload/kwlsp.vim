" Decides which buffers kwlsp serves, and tells ALE and vim-lsp.
"
" g:kwlsp_executable  the program; by default 'kwlsp'
" g:kwlsp_settings    overrides kwlsp.toml, as in {'sourceNavigation': v:true}

let s:SEARCHED_FOLDERS = 500 " Most folders of a book hold a keyword file, so a short search finds one.
let s:NO_BOOKS = ['.git', '.hg', '.svn', '.venv', 'node_modules', 'site-packages']
let s:KEYWORD_FILE = '\C_kw\.md$'

" vim-lsp keeps this very list, so it sees a file type that is added later.
let s:filetypes = ['markdown']

function! s:executable() abort
  return get(g:, 'kwlsp_executable', 'kwlsp')
endfunction

function! s:settings() abort
  return get(g:, 'kwlsp_settings', {})
endfunction

" Searches breadth first, blind to .gitignore, through at most `limit` folders.
function! s:has_book(top, limit) abort
  let folders = [a:top]
  for _ in range(a:limit)
    if empty(folders)
      break
    endif
    let folder = remove(folders, 0)
    silent! let names = isdirectory(folder) ? readdir(folder) : []
    for name in type(names) == v:t_list ? names : []
      if name =~# s:KEYWORD_FILE
        return 1
      elseif index(s:NO_BOOKS, name) < 0 && getftype(folder . '/' . name) ==# 'dir'
        call insert(folders, folder . '/' . name, name ==# 'docs' ? 0 : len(folders))
      endif
    endfor
  endfor
  return 0
endfunction

" Lists the folders above a file, the nearest first.
function! s:parents(file) abort
  let folder = fnamemodify(a:file, ':h')
  return folder ==# a:file ? [] : [folder] + s:parents(folder)
endfunction

" Finds the nearest folder that holds one of `names`. A home folder under git is no project.
function! s:above(file, names) abort
  for folder in s:parents(a:file)
    if folder !=# expand('~') && !empty(filter(copy(a:names), {_, name -> !empty(getftype(folder . '/' . name))}))
      return folder
    endif
  endfor
  return ''
endfunction

" With no project marker, the sources are taken to lie beside the book's `docs` folder.
function! s:beside_book(file) abort
  for folder in s:parents(a:file)
    if fnamemodify(folder, ':t') ==# 'docs' && fnamemodify(folder, ':h:t') !=# 'docs'
      return fnamemodify(folder, ':h')
    endif
  endfor
  return fnamemodify(a:file, ':h')
endfunction

" Tells whether sourceFiles or sourceNavigation is on. `what` is the name's second word.
function! s:is_on(root, what) abort
  if has_key(s:settings(), 'source' . a:what)
    return !empty(s:settings()['source' . a:what])
  endif
  for file in filter([a:root . '/kwlsp.toml', a:root . '/pyproject.toml'], 'filereadable(v:val)')
    let lines = map(readfile(file), {_, line -> substitute(line, "\n", '', 'g')}) " These are the NULs of UTF-16.
    let found = matchlist(lines, '\c^[^#]*source[-_]\=' . a:what . '["'']\=\s*=\s*\(\a\+\)')
    if !empty(found)
      return found[1] ==# 'true'
    endif
  endfor
  return 0
endfunction

" Gives the root of a buffer's project, or '' if kwlsp does not serve the buffer.
function! kwlsp#root(buffer) abort
  if empty(bufname(a:buffer)) || !empty(getbufvar(a:buffer, '&buftype')) || bufname(a:buffer) =~# '^\a[[:alnum:]+.-]\+://'
    return ''
  endif
  let file = fnamemodify(bufname(a:buffer), ':p')
  let project = s:above(file, ['kwlsp.toml', '.git'])
  let project = empty(project) ? s:above(file, ['pyproject.toml']) : project
  let root = empty(project) ? s:beside_book(file) : project
  if file =~# s:KEYWORD_FILE || s:is_on(root, 'Navigation')
    return root
  elseif getbufvar(a:buffer, '&filetype') !~# '\<markdown\>' && !s:is_on(root, 'Files')
    return ''
  endif
  let top = empty(project) ? root . '/docs' : project
  return s:has_book(fnamemodify(file, ':h'), 1) || s:has_book(top, s:SEARCHED_FOLDERS) ? root : ''
endfunction

function! kwlsp#register_with_ale(filetype) abort
  call ale#linter#Define(a:filetype, {
        \ 'name': 'kwlsp',
        \ 'lsp': 'stdio',
        \ 'executable': {_ -> s:executable()},
        \ 'command': '%e serve --stdio',
        \ 'project_root': function('kwlsp#root'),
        \ 'initialization_options': {_ -> s:settings()},
        \ })
endfunction

function! kwlsp#register_with_vim_lsp() abort
  call lsp#register_server({
        \ 'name': 'kwlsp',
        \ 'allowlist': s:filetypes,
        \ 'cmd': {_ -> empty(kwlsp#root(bufnr('%'))) ? [] : [s:executable(), 'serve', '--stdio']},
        \ 'root_uri': {_ -> lsp#utils#path_to_uri(kwlsp#root(bufnr('%')))},
        \ 'initialization_options': s:settings(),
        \ })
endfunction

" Both clients choose servers by file type. This adds the current buffer's, if it is a source file that kwlsp serves.
function! kwlsp#offer_source_file() abort
  if empty(&filetype) || &filetype ==# 'markdown' || empty(kwlsp#root(bufnr('%')))
    return
  endif
  if index(s:filetypes, &filetype) < 0
    call add(s:filetypes, &filetype)
  endif
  if exists(':ALELint') == 2
    call kwlsp#register_with_ale(ale#linter#ResolveFiletype(split(&filetype, '\.')[0])[0])
    " For some languages, ALE runs only the linters that a list names.
    let b:ale_linters = filter(map(ale#linter#Get(&filetype), 'v:val.name'), 'v:val !=# "kwlsp"') + ['kwlsp']
  endif
endfunction

" kwlsp, the language server for keyword files (*_kw.md), in ALE and vim-lsp.

if exists('g:loaded_kwlsp')
  finish
endif
let g:loaded_kwlsp = 1

augroup kwlsp
  autocmd!
  autocmd User lsp_setup call kwlsp#register_with_vim_lsp()
  autocmd FileType * call kwlsp#offer_source_file()
augroup END

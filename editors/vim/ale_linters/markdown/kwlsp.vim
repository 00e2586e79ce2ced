call kwlsp#register_with_ale('markdown')

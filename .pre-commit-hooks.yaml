- id: kwlsp-check
  name: kwlsp check
  description: Report broken links, anchors and fences, and stale keywords, in a generated book.
  entry: kwlsp check
  language: python
  files: &pages '(_kw|_docs|(^|/)(index|doc|sub|keywords))\.md$'
  require_serial: true # kwlsp starts its own workers
- id: kwlsp-fix
  name: kwlsp check --fix
  description: Make the safe fixes in a generated book, and report what is left.
  entry: kwlsp check --fix
  language: python
  files: *pages
  require_serial: true
- id: kwlsp-generate
  name: kwlsp generate
  description: Bring the generated book up to date with the files that are being committed.
  entry: kwlsp generate --tracked
  language: python
  pass_filenames: false
  always_run: true # a commit that only deletes files changes the book too

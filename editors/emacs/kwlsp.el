;;; kwlsp.el --- The language server for keyword files, in Eglot and lsp-mode  -*- lexical-binding: t -*-

;; Version: 0.3.0
;; Package-Requires: ((emacs "28.1"))
;; Keywords: languages, tools

;;; Commentary:

;; After (require 'kwlsp), `M-x eglot' and `M-x lsp' start kwlsp for the
;; Markdown files of a project that has a keyword file (*_kw.md).  Other
;; buffers keep the servers that they have.

;;; Code:

(require 'seq)
(require 'subr-x)

(defgroup kwlsp nil
  "The language server for keyword files."
  :group 'tools)

(defcustom kwlsp-command '("kwlsp" "serve" "--stdio")
  "The program that serves, and its arguments."
  :type '(repeat string))

(defcustom kwlsp-settings nil
  "Settings that override the project's kwlsp.toml.
An example is (:sourceNavigation t :inlayHints :json-false)."
  :type '(plist :value-type sexp))

(defcustom kwlsp-source-modes
  '( python-mode python-ts-mode c-mode c-ts-mode c++-mode c++-ts-mode cuda-mode cython-mode
     rust-mode rust-ts-mode go-mode go-ts-mode java-mode java-ts-mode kotlin-mode kotlin-ts-mode
     js-mode js-ts-mode js2-mode typescript-mode typescript-ts-mode tsx-ts-mode vue-mode svelte-mode
     csharp-mode csharp-ts-mode lua-mode lua-ts-mode php-mode php-ts-mode ruby-mode ruby-ts-mode
     swift-mode sh-mode bash-ts-mode sql-mode cmake-mode cmake-ts-mode terraform-mode)
  "The modes in which Eglot runs kwlsp while the setting sourceNavigation is on.
Eglot runs one server for a buffer, so remove a mode to keep its own server."
  :type '(repeat symbol))

(defconst kwlsp--no-books '(".git" ".hg" ".svn" ".venv" "node_modules" "site-packages"))

(defconst kwlsp--searched-folders 500
  "Most folders of a book hold a keyword file, so a short search finds one.")

;;;; Which buffers kwlsp serves

(defun kwlsp--keyword-file-p (file)
  "Whether FILE is named as a keyword file."
  (string-suffix-p "_kw.md" file))

(defun kwlsp--markdown-p ()
  "Whether this buffer's file is Markdown, whatever its major mode."
  (member (downcase (or (file-name-extension buffer-file-name) "")) '("md" "mdx" "markdown")))

(defun kwlsp--book-p (top limit)
  "Whether a keyword file is in one of the first LIMIT folders from TOP down."
  (let ((folders (list top)))
    (catch 'found
      (while (and folders (>= (setq limit (1- limit)) 0))
        (let (inner)
          (dolist (file (ignore-error file-error
                          (directory-files (pop folders) t directory-files-no-dot-files-regexp t)))
            (let ((name (file-name-nondirectory file)))
              (cond ((kwlsp--keyword-file-p name) (throw 'found t))
                    ((or (member name kwlsp--no-books) (not (file-directory-p file)) (file-symlink-p file)))
                    ((equal name "docs") (push file folders))
                    (t (push file inner)))))
          (setq folders (nconc folders inner)))))))

(defun kwlsp--above (&rest names)
  "The nearest folder above this buffer's file that holds one of NAMES.
A home folder under git is no project."
  (when-let* ((found (locate-dominating-file
                      (file-name-directory buffer-file-name)
                      (lambda (folder)
                        (and (seq-some (lambda (name) (file-exists-p (expand-file-name name folder))) names)
                             (not (file-equal-p folder "~")))))))
    (expand-file-name found)))

(defun kwlsp--beside-book ()
  "The folder that holds the book's docs folder, else this file's folder."
  (let* ((folder (file-name-directory buffer-file-name))
         (docs (locate-dominating-file folder (lambda (each)
                                                (and (string-suffix-p "/docs/" each)
                                                     (not (string-suffix-p "/docs/docs/" each)))))))
    (if docs (expand-file-name "../" docs) folder)))

(defun kwlsp--on-p (root what)
  "Whether the setting source-WHAT is on, in `kwlsp-settings' or in ROOT's files."
  (let ((chosen (plist-member kwlsp-settings (intern (concat ":source" (capitalize what))))))
    (if chosen
        (eq (cadr chosen) t)
      (with-temp-buffer
        (dolist (name '("kwlsp.toml" "pyproject.toml")) ; The first to set it decides.
          (ignore-error file-error
            (insert-file-contents (expand-file-name name root)))
          (goto-char (point-max))
          (insert "\n"))
        (goto-char (point-min))
        (let ((case-fold-search t))
          (save-match-data
            (and (re-search-forward (format "^[^#\n]*source[-_]?%s[\"']?[ \t]*=[ \t]*\\([a-z]+\\)" what) nil t)
                 (equal (match-string 1) "true"))))))))

(defun kwlsp-root ()
  "The root of this buffer's project if kwlsp serves the buffer, else nil."
  (when (and buffer-file-name (not (file-remote-p buffer-file-name)))
    (let* ((project (or (kwlsp--above "kwlsp.toml" ".git") (kwlsp--above "pyproject.toml")))
           (root (or project (kwlsp--beside-book))))
      (and (or (kwlsp--keyword-file-p buffer-file-name)
               (kwlsp--on-p root "navigation")
               (and (or (kwlsp--markdown-p) (kwlsp--on-p root "files"))
                    (or (kwlsp--book-p (file-name-directory buffer-file-name) 1)
                        (kwlsp--book-p (or project (expand-file-name "docs" root)) kwlsp--searched-folders))))
           root))))

;;;; Eglot

(defvar eglot-lsp-context)
(defvar eglot-server-programs)

(defun kwlsp--offer-to-eglot ()
  "Make kwlsp Eglot's server for this buffer, if it serves the buffer."
  (when-let* ((buffer-file-name)
              ((or (kwlsp--markdown-p) (memq major-mode kwlsp-source-modes)))
              (root (kwlsp-root))
              ((or (kwlsp--markdown-p) (kwlsp--on-p root "navigation"))))
    ;; One process serves all these modes.  It gets only the buffers that have passed here, because
    ;; only they are in this project.
    (setq-local eglot-server-programs
                `((,(delete-dups `(,major-mode markdown-mode gfm-mode markdown-ts-mode ,@kwlsp-source-modes))
                   ,@kwlsp-command
                   ,@(and kwlsp-settings `(:initializationOptions ,kwlsp-settings)))))
    (add-hook 'project-find-functions
              (lambda (_folder) (and (bound-and-true-p eglot-lsp-context) (cons 'transient root)))
              nil t)))

(add-hook 'change-major-mode-after-body-hook #'kwlsp--offer-to-eglot)

;;;; lsp-mode

(declare-function lsp-register-client "ext:lsp-mode")
(declare-function lsp-stdio-connection "ext:lsp-mode")
(declare-function make-lsp-client "ext:lsp-mode")

(with-eval-after-load 'lsp-mode
  (lsp-register-client
   (make-lsp-client :server-id 'kwlsp
                    :add-on? t          ; It runs beside the buffer's other servers.
                    :activation-fn (lambda (&rest _) (kwlsp-root))
                    :new-connection (lsp-stdio-connection (lambda () kwlsp-command))
                    :initialization-options (lambda () kwlsp-settings))))

(provide 'kwlsp)
;;; kwlsp.el ends here

;;; emacs.el --- kwlsp.el and the real server in Emacs.  Run by emacs.sh  -*- lexical-binding: t -*-

(require 'cl-lib)
(require 'flymake)
(require 'xref)
(require 'kwlsp)

(defconst work (file-name-as-directory (getenv "WORK")))
(defconst shop (concat work "project/"))
(defconst keywords (concat shop "docs/shop/cart.py_kw.md"))
(defconst uses-eglot (equal (getenv "CLIENT") "Eglot"))
(defvar failed nil)

(setq inhibit-message t
      eglot-sync-connect t
      eglot-connect-timeout 60
      lsp-auto-guess-root t
      lsp-client-packages nil
      lsp-diagnostics-provider :flymake
      lsp-enable-snippet nil
      lsp-response-timeout 60
      lsp-completion-provider :none
      lsp-session-file (concat work "session"))
(require (if uses-eglot 'eglot 'lsp-mode))

(defmacro test (name &rest body)
  (declare (indent 1))
  `(let ((problem (condition-case reason (progn ,@body nil) (error reason))))
     (princ (format "%s Emacs with %s: %s %s\n" (if problem "✖" "✔") (getenv "CLIENT") ,name (or problem "")))
     (setq failed (or failed problem))))

(defmacro eventually (condition)
  `(let ((deadline (+ (float-time) 60)))
     (while (not ,condition)
       (when (> (float-time) deadline)
         (error "Timed out waiting for %S" ',condition))
       (accept-process-output nil 0.02))))

(defun same (actual expected)
  (unless (equal actual expected)
    (error "%S is not %S" actual expected)))

(defun visit (file word)
  "Open FILE, start its server as a user's mode hook would, and go to WORD."
  (find-file file)
  (if uses-eglot
      (progn (eglot-ensure)
             (run-hooks 'post-command-hook)
             (eventually (eglot-managed-p)))
    (lsp)
    (eventually (bound-and-true-p lsp-managed-mode)))
  (goto-char (point-min))
  (search-forward word)
  (goto-char (match-beginning 0)))

(defun root-of (file)
  (make-empty-file file t)
  (with-temp-buffer
    (let ((buffer-file-name file))
      (kwlsp-root))))

(defun finds (query summary file)
  (eventually (cl-some (lambda (item)
                         (and (string-search summary (xref-item-summary item))
                              (string-suffix-p file (xref-location-group (xref-item-location item)))))
                       (xref-backend-apropos (xref-find-backend) query))))

(test "finds the root, and only where kwlsp is wanted"
  (same (root-of (concat shop "notes/plan.md")) shop)
  (same (root-of (concat shop "notes/plan.py")) nil)
  (same (root-of (concat work "unmarked/docs/docs/a.py_docs.md_kw.md")) (concat work "unmarked/"))
  (same (root-of (concat work "loose.md")) nil)
  (same (root-of (concat work "bookless/new.py")) (concat work "bookless/"))
  (let ((kwlsp-settings '(:sourceNavigation :json-false :sourceFiles t)))
    (same (root-of (concat work "bookless/newer.py")) nil)
    (same (root-of (concat shop "notes/other.py")) shop)))

(test "marks each of many broken anchors, or one that lists the others"
  (dotimes (number 12)
    (write-region (format "\n[a](./cart.py_docs.md#n%d)\n" number) nil keywords t))
  (visit keywords "ShoppingCart")
  (eventually (progn (flymake-start)
                     (= (length (seq-filter (lambda (each) (string-search "#n" (flymake-diagnostic-text each)))
                                            (flymake-diagnostics)))
                        (if uses-eglot 12 1)))))

(test "says what a name is in the hover's first line"
  (visit keywords "ShoppingCart")
  (let (hover)
    (if uses-eglot
        (eglot-hover-eldoc-function (lambda (text &rest _) (setq hover text)))
      (lsp-describe-thing-at-point)
      (setq hover (with-current-buffer "*lsp-help*" (buffer-string))))
    (eventually hover)
    (same (string-match-p "class `?shop.cart.ShoppingCart" hover) 0)
    (same (null (string-search "Holds items until they are paid for" hover)) nil)))

(test "finds a symbol by its initials"
  (visit keywords "ShoppingCart")
  (finds "bdp" "BankDepositPlan" "till.h"))

(test "goes to the declaration, and leaves that buffer to its own server"
  (visit keywords "ShoppingCart")
  (xref-find-definitions (xref-backend-identifier-at-point (xref-find-backend)))
  (same (list (buffer-name) (line-number-at-pos) (current-column)) '("cart.py" 4 6))
  (same (local-variable-p 'eglot-server-programs) nil)
  (same (bound-and-true-p eglot--managed-mode) nil))

(test "serves source files with no book, when kwlsp.toml says so"
  (visit (concat work "bookless/main.py") "Warehouse(")
  (finds "Wareh" "Warehouse" "stock.py")
  (xref-find-definitions (xref-backend-identifier-at-point (xref-find-backend)))
  (same (buffer-name) "stock.py"))

(let (kill-emacs-hook)
  (kill-emacs (if failed 1 0)))

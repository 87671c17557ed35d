package outline

import (
	"slices"
	"strings"

	"github.com/smacker/go-tree-sitter/python"
)

func readPython(text string, part *excerpt) *Outline {
	r := &pythonReader{builder: newBuilder(text), passesOn: map[string]bool{}}
	r.statement(r.parse(python.GetLanguage(), part))
	return &r.Outline
}

type pythonReader struct {
	*builder
	optional bool            // in a try that handles a failed import
	passesOn map[string]bool // functions whose result has all of their arguments
}

func (r *pythonReader) statement(n *node) {
	switch n.kind {
	case errorKind:
		r.narrow(unknown())
		r.noteWritten(n)
	case "module", "block", "decorated_definition", "else_clause", "finally_clause":
		for _, child := range n.children {
			r.statement(child)
		}
	case "with_statement": // contextlib.suppress or pytest.raises may stand for a try
		optional, body := r.optional, n.child("body")
		r.optional = optional || namesImportError(r.slice(span(n.Start, max(n.Start, body.Start))))
		r.statement(body)
		r.optional = optional
	case "expression_statement", "decorator":
		r.noteWritten(n)
		for _, child := range n.namedChildren() {
			r.expressionStatement(child)
		}
	case "import_statement", "import_from_statement":
		r.imports(n)
	case "if_statement":
		r.ifStatement(n)
	case "match_statement":
		r.match(n)
	case "try_statement":
		r.try(n)
	case "for_statement":
		r.noteWritten(n.child("right"))
		r.value(r.add(Statement{Start: n.Start, Variable: r.slice(n.child("left").Span)}), n.child("right"))
		fallthrough
	case "while_statement":
		r.openBlock()
		r.statement(n.child("body"))
		r.close()
	case "class_definition":
		r.openUnit("")
		r.statement(n.child("body"))
		r.close()
	case "function_definition":
		r.function(n)
	case "return_statement", "raise_statement":
		r.noteWritten(n)
		if unit := r.scope.Unit; unit.Function != "" {
			result := r.add(Statement{Start: n.Start, Variable: unit.Function, Effect: Return, Unit: unit.Parent.Unit})
			if n.kind == "return_statement" && len(n.children) > 1 {
				r.value(result, n.children[1])
			}
		}
		r.exit(nil)
	case "continue_statement", "break_statement":
		r.exit(nil)
	case "assert_statement":
		if parts := n.namedChildren(); len(parts) > 0 {
			r.when(not(r.condition(parts[0])), func() { r.exit(nil) })
		}
	}
}

func (r *pythonReader) function(n *node) {
	name, body, optional := r.slice(n.child("name").Span), n.child("body"), r.optional
	r.passesOn[name] = len(body.children) <= 3 && !body.contains(func(n *node) bool { return n.kind == "for" || n.kind == "if" }) &&
		!strings.Contains(r.slice(body.Span), "remove") && !strings.Contains(r.slice(body.Span), "filter")
	r.openUnit(name)
	for _, parameter := range n.child("parameters").namedChildren() {
		r.add(Statement{Start: parameter.Start, Variable: leadingName(strings.TrimLeft(r.slice(parameter.Span), "*"))})
	}
	r.optional = false
	r.statement(body)
	r.optional = optional
	r.close()
}

func (r *pythonReader) ifStatement(n *node) {
	r.openChain(span(n.Start, max(n.Start, n.child("condition").End)))
	for _, clause := range append([]*node{n}, n.children...) {
		switch {
		case clause == n || clause.kind == "elif_clause":
			r.branch(r.condition(clause.child("condition")))
			r.statement(clause.child("consequence"))
		case clause.kind == "else_clause":
			r.branch(nil)
			r.statement(clause)
		case clause.kind == errorKind:
			r.branch(unknown())
		}
	}
	r.close()
}

func (r *pythonReader) match(n *node) {
	subject := n.child("subject")
	r.openChain(span(n.Start, max(n.Start, subject.End)))
	for _, clause := range n.child("body").children {
		if clause.kind != "case_clause" || len(clause.children) < 2 {
			continue
		}
		pattern := clause.children[1]
		test := &Condition{Operator: Or}
		for choice := range strings.SplitSeq(r.slice(pattern.Span), "|") {
			value := Operand{Text: strings.Trim(choice, ` "'`), Literal: true}
			test.Parts = append(test.Parts, r.compare(r.operand(subject), relation{operator: Equal}, value, pattern.Span))
		}
		if text := r.slice(pattern.Span); clause.child("guard").kind != "" {
			test = unknown()
		} else if text > "9" && text == leadingName(text) { // _, or a name that takes anything
			test = nil
		}
		r.branch(test)
		r.statement(clause.child("consequence"))
	}
	r.close()
}

func (r *pythonReader) try(n *node) {
	optional := r.optional
	r.optional = optional || slices.ContainsFunc(n.children, r.handlesImportError)
	r.statement(n.child("body"))
	r.optional = optional
	for _, clause := range n.children {
		if clause.kind == "except_clause" && len(clause.children) > 0 {
			r.when(unknown(), func() {
				r.openBlock() // a failure that is passed on says nothing of what follows
				r.statement(clause.children[len(clause.children)-1])
				r.close()
			})
		} else if clause.kind != "block" {
			r.statement(clause)
		}
	}
}

func (r *pythonReader) handlesImportError(clause *node) bool {
	if clause.kind != "except_clause" {
		return false
	}
	caught, _, _ := strings.Cut(r.slice(clause.Span), ":")
	return strings.TrimSpace(caught) == "except" || namesImportError(caught)
}

func namesImportError(text string) bool {
	return strings.Contains(text, "ImportError") || strings.Contains(text, "ModuleNotFoundError") || strings.Contains(text, "Exception")
}

func (r *pythonReader) imports(n *node) {
	if n.contains(func(n *node) bool { return n.kind == errorKind }) {
		return
	}
	from := n.child("module_name")
	for _, child := range n.children {
		if child.kind == "aliased_import" {
			child = child.child("name")
		} else if child.field != "name" && child.kind != "wildcard_import" {
			continue
		}
		imported := Import{Scope: r.scope, Optional: r.optional, ModuleSpan: child.Span}
		if from.kind != "" {
			imported.ModuleSpan, imported.Name, imported.NameSpan = from.Span, r.slice(child.Span), child.Span
		}
		written := strings.Join(strings.Fields(r.slice(imported.ModuleSpan)), "")
		imported.Module = strings.TrimLeft(written, ".")
		imported.Level = len(written) - len(imported.Module)
		r.Imports = append(r.Imports, imported)
	}
}

package eval

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
)

func (r *reader) readPython(file *outline.Node) {
	r.nodeScopes = map[*outline.Node]*Scope{}
	python := &pythonReader{reader: r, passesOn: map[string]bool{}}
	for _, module := range file.Children {
		python.statement(module)
	}
}

type pythonReader struct {
	*reader
	optional bool            // in a try that handles a failed import
	passesOn map[string]bool // short functions that are taken to return all of their arguments
}

func (r *pythonReader) statement(n *outline.Node) {
	r.nodeScopes[n] = r.scope
	switch n.Kind {
	case outline.Unparsed:
		r.narrow(unknown())
		r.noteWritten(n)
	case "module", "block", "decorated_definition", "else_clause", "finally_clause":
		for _, child := range n.Children {
			r.statement(child)
		}
	case "with_statement": // contextlib.suppress or pytest.raises may handle a failed import, as a try does
		optional, body := r.optional, n.Child("body")
		r.optional = optional || namesImportError(r.Slice(span(n.Start, max(n.Start, body.Start))))
		r.statement(body)
		r.optional = optional
	case "expression_statement", "decorator":
		r.noteWritten(n)
		for _, child := range n.NamedChildren() {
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
		r.noteWritten(n.Child("right"))
		r.value(r.add(Statement{Start: n.Start, Variable: r.Slice(n.Child("left").Span)}), n.Child("right"))
		fallthrough
	case "while_statement":
		r.openBlock()
		r.statement(n.Child("body"))
		r.close()
	case "class_definition":
		r.openUnit("")
		r.statement(n.Child("body"))
		r.close()
	case "function_definition":
		r.function(n)
	case "return_statement", "raise_statement":
		r.noteWritten(n)
		if unit := r.scope.Unit; unit.Function != "" {
			result := r.add(Statement{Start: n.Start, Variable: unit.Function, Effect: Return, Unit: unit.Parent.Unit})
			if n.Kind == "return_statement" && len(n.Children) > 1 {
				r.value(result, n.Children[1])
			}
		}
		r.exit(nil)
	case "continue_statement", "break_statement":
		r.exit(nil)
	case "assert_statement":
		if parts := n.NamedChildren(); len(parts) > 0 {
			r.when(not(r.condition(parts[0])), func() { r.exit(nil) })
		}
	}
}

func (r *pythonReader) function(n *outline.Node) {
	name, body, optional := r.Slice(n.Child("name").Span), n.Child("body"), r.optional
	r.passesOn[name] = len(body.Children) <= 3 && !body.Has(func(n *outline.Node) bool { return n.Kind == "for" || n.Kind == "if" }) &&
		!strings.Contains(r.Slice(body.Span), "remove") && !strings.Contains(r.Slice(body.Span), "filter")
	r.openUnit(name)
	for _, parameter := range n.Child("parameters").NamedChildren() {
		r.add(Statement{Start: parameter.Start, Variable: outline.LeadingName(strings.TrimLeft(r.Slice(parameter.Span), "*"))})
	}
	r.optional = false
	r.statement(body)
	r.optional = optional
	r.close()
}

func (r *pythonReader) ifStatement(n *outline.Node) {
	r.openChain(span(n.Start, max(n.Start, n.Child("condition").End)))
	for _, clause := range append([]*outline.Node{n}, n.Children...) {
		switch {
		case clause == n || clause.Kind == "elif_clause":
			r.branch(r.condition(clause.Child("condition")))
			r.statement(clause.Child("consequence"))
		case clause.Kind == "else_clause":
			r.branch(nil)
			r.statement(clause)
		case clause.Kind == outline.Unparsed:
			r.branch(unknown())
		}
	}
	r.close()
}

func (r *pythonReader) match(n *outline.Node) {
	subject := n.Child("subject")
	r.openChain(span(n.Start, max(n.Start, subject.End)))
	for _, clause := range n.Child("body").Children {
		if clause.Kind != "case_clause" || len(clause.Children) < 2 {
			continue
		}
		pattern := clause.Children[1]
		test := &Condition{Operator: Or}
		for choice := range strings.SplitSeq(r.Slice(pattern.Span), "|") {
			value := Operand{Text: strings.Trim(choice, ` "'`), Literal: true}
			test.Parts = append(test.Parts, r.compare(r.operand(subject), relation{operator: Equal}, value, pattern.Span))
		}
		if text := r.Slice(pattern.Span); clause.Child("guard").Exists() {
			test = unknown()
		} else if isName(text) { // _, or a name that takes anything
			test = nil
		}
		r.branch(test)
		r.statement(clause.Child("consequence"))
	}
	r.close()
}

func (r *pythonReader) try(n *outline.Node) {
	optional := r.optional
	r.optional = optional || slices.ContainsFunc(n.Children, r.handlesImportError)
	r.statement(n.Child("body"))
	r.optional = optional
	for _, clause := range n.Children {
		if clause.Kind == "except_clause" && len(clause.Children) > 0 {
			r.when(unknown(), func() {
				r.openBlock() // so that a raise in the handler does not put what follows the try in doubt
				r.statement(clause.Children[len(clause.Children)-1])
				r.close()
			})
		} else if clause.Kind != "block" {
			r.statement(clause)
		}
	}
}

func (r *pythonReader) handlesImportError(clause *outline.Node) bool {
	if clause.Kind != "except_clause" {
		return false
	}
	caught, _, _ := strings.Cut(r.Slice(clause.Span), ":")
	return strings.TrimSpace(caught) == "except" || namesImportError(caught)
}

func namesImportError(text string) bool {
	return strings.Contains(text, "ImportError") || strings.Contains(text, "ModuleNotFoundError") || strings.Contains(text, "Exception")
}

func (r *pythonReader) imports(n *outline.Node) {
	if n.Has(func(n *outline.Node) bool { return n.Kind == outline.Unparsed }) {
		return
	}
	from := n.Child("module_name")
	for _, child := range n.Children {
		if child.Kind == "aliased_import" {
			child = child.Child("name")
		} else if child.Role != "name" && child.Kind != "wildcard_import" {
			continue
		}
		imported := Import{Scope: r.scope, Optional: r.optional, ModuleSpan: child.Span}
		if from.Exists() {
			imported.ModuleSpan, imported.Name, imported.NameSpan = from.Span, r.Slice(child.Span), child.Span
		}
		written := strings.Join(strings.Fields(r.Slice(imported.ModuleSpan)), "")
		imported.Module = strings.TrimLeft(written, ".")
		imported.Level = len(written) - len(imported.Module)
		r.Imports = append(r.Imports, imported)
	}
}

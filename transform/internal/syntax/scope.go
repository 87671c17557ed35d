package syntax

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/token"
)

// This file works out how far a declaration reaches, and finds the one that a name in a function means.

// place sets the scope of a declaration, from the node that holds it.
func (f *File) place(d *Declaration, t *tree, holder, declarator *node) {
	// In `int a[a]` and `using T = T`, the second name is still an outer one.
	declared := t.tokensOf(declarator).Last
	var reach *node
	switch {
	case holder.is("alias_declaration"):
		declared = t.tokensOf(holder).Last
	case holder.is("for_range_loop"):
		declared, reach = t.tokensOf(holder.child("right")).Last, holder
	case holder.is("assignment_expression"):
		declared, reach = t.tokensOf(holder.parent).Last, holder.parent.parent
	case d.Form == TemplateParameter:
		declared, reach = t.tokensOf(holder).Last, holder.above("template_parameter_list").parent
	case d.Form == Parameter:
		reach = ownerOfParameters(holder.above("parameter_list"))
	case holder.parent.is("for_statement", "if_statement", "while_statement", "else_clause"):
		reach = holder.parent
	case holder.parent.is("init_statement", "condition_clause"):
		reach = holder.above("if_statement", "while_statement", "switch_statement", "for_range_loop")
	}
	if reach == nil {
		f.placeInBlock(d, declared)
		return
	}
	if reach.faulty { // the parser may have cut it short
		f.makeLocal(d, declared, max(t.Last, t.tokensOf(reach).Last))
		return
	}
	f.makeLocal(d, declared, t.tokensOf(reach).Last)
}

// ownerOfParameters returns the node that a list of parameters is in scope for.
func ownerOfParameters(list *node) *node {
	if list == nil {
		return nil
	}
	function := list.parent
	if !function.is("function_declarator", "abstract_function_declarator") {
		return function // a catch, or a requires
	}
	if function.child("declarator").is("parenthesized_declarator") {
		return function // those of a pointer to a function
	}
	holder := function.parent
	for strings.HasSuffix(holder.kind, "_declarator") && !holder.is("init_declarator") || holder.is("operator_cast") {
		holder = holder.parent
	}
	if holder.is("function_definition", "lambda_expression", "init_declarator") || holder.child("default_value").is("initializer_list") {
		return holder
	}
	return function
}

// placeInBlock gives a declaration the scope of the block that it is in. The name is known after the token declared.
func (f *File) placeInBlock(d *Declaration, declared int) {
	open := f.brace(d.At)
	for f.Block(open).transparent {
		open = f.brace(open)
	}
	switch block := f.Block(open); {
	case block.Kind >= Initializer:
		f.makeLocal(d, declared, f.closer(open))
	case open < 0 && f.InDirective(d.At):
		directive, _ := f.DirectiveOf(d.At)
		d.ByMacro = strings.Clone(f.Text(directive.First + 2))
		f.makeLocal(d, declared, directive.Last)
	default:
		d.Scope, d.InClass = block.Scope, block.Kind == Class
	}
}

func (f *File) makeLocal(d *Declaration, declared, last int) {
	// Where each branch of an #if has its own body, or its own closing brace, the scope takes in all of them.
	for next, ok := f.DirectiveOf(last + 1); ok && !f.InDirective(last) && next.OpensAlternative(); next, ok = f.DirectiveOf(last + 1) {
		group, _ := f.Group(next)
		if group.First < d.At {
			break
		}
		last = group.Last
	}
	d.Local, d.local = token.Range{First: declared + 1, Last: last}, true
}

// ReachOfMacro returns the tokens that see what the macro at token i declares: the rest of its block or,
// if it stands among parameters, of its function.
func (f *File) ReachOfMacro(i int) token.Range {
	if f.Is(f.Outer(i), "(") {
		return token.Range{First: i, Last: f.excerptAround(i, cuts{}).Last}
	}
	if open := f.brace(i); open >= 0 {
		return token.Range{First: i, Last: f.closer(open)}
	}
	return token.Range{First: i, Last: f.bounds(i).Last}
}

// DeclarationOf finds the local or parameter that the name at i means.
func (f *File) DeclarationOf(i int) (Declaration, bool) {
	const mostUsesBetween = 256
	if f.Kind(i) != token.Identifier {
		return Declaration{}, false
	}
	// No local reaches past the outermost declaration that has a body or a template's head.
	top := i
	for open := f.brace(i); open >= 0 && (f.Function(open+1) >= 0 || f.Block(open).Kind != Namespace); open = f.brace(open) {
		top = open
	}
	uses, first := f.placesOf(f.Text(i)), f.excerptAround(top, cuts{atElse: true}).First
	own, _ := slices.BinarySearch(uses, i)
	for n := own - 1; n >= max(0, own-mostUsesBetween) && uses[n] >= first; n-- {
		if d, ok := f.Declaration(uses[n]); ok && d.Local.Contains(i) {
			return d, true
		}
	}
	return Declaration{}, false
}

// NearestDeclaration is DeclarationOf, and failing that the file's one declaration of the name with a value, if it has just one.
func (f *File) NearestDeclaration(i int) (Declaration, bool) {
	if d, ok := f.DeclarationOf(i); ok {
		return d, true
	}
	name := f.Text(i)
	globals, known := f.globals[name]
	if !known {
		for at := range f.Uses(name) {
			if f.Is(at+1, "=") && !f.InDirective(at) && f.Function(at) < 0 {
				if d, ok := f.Declaration(at); ok && !d.IsLocal() {
					globals = append(globals, d)
				}
			}
		}
		f.globals[name] = globals
	}
	if len(globals) != 1 {
		return Declaration{}, false
	}
	return globals[0], true
}

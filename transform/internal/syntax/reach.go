package syntax

import (
	"strings"

	"github.com/hipshift/hipshift/transform/internal/token"
)

// This file works out how far a declaration reaches.

// place sets the scope of a declaration, from the node that holds it.
func (f *File) place(d *Declaration, t *tree, holder, declarator *node) {
	declared := f.pointOfDeclaration(d, t, holder, declarator)
	var reach *node
	switch {
	case d.Form == TemplateParameter:
		reach = holder.above("template_parameter_list").parent
	case d.Form == Parameter:
		reach = ownerOfParameters(holder.above("parameter_list"))
	case f.opensHeader(f.Outer(t.tokensOf(declarator).First)):
		f.makeLocal(d, declared, f.endOfControl(f.Outer(t.tokensOf(declarator).First)))
		return
	case f.Is(t.First, "else") && holder.first == 0: // the parser did not get the else
		reach = holder
	}
	if reach == nil {
		f.placeInBlock(d, declared)
		return
	}
	last := t.tokensOf(reach).Last
	if reach.faulty { // the parser may have cut it short
		last = max(last, t.Last)
	}
	if f.Is(last, ";") && f.Is(f.previous(last), "}") { // a spare one, which may lie past an #include
		last = f.previous(last)
	}
	f.makeLocal(d, declared, last)
}

// pointOfDeclaration returns the token after which a name is known.
func (f *File) pointOfDeclaration(d *Declaration, t *tree, holder, declarator *node) int {
	switch {
	case holder.is("alias_declaration"):
		return t.tokensOf(holder).Last
	case holder.is("for_range_loop"):
		return t.tokensOf(holder.child("right")).Last
	case d.Form == TemplateParameter && holder.nextSibling().is("ERROR"): // the grammar takes no `class T = U *`
		return t.tokensOf(holder.nextSibling()).Last
	case d.Form == TemplateParameter:
		return t.tokensOf(holder).Last
	case f.Is(d.At+1, "(") && f.Block(t.brace).Kind >= Statements: // `T a(b);` parses as a function, but b is an initializer
		return d.At
	}
	return t.tokensOf(declarator).Last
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
	for holder.isDeclarator() || holder.is("operator_cast") {
		holder = holder.parent
	}
	if holder.is("function_definition", "lambda_expression", "init_declarator") || holder.child("default_value").is("initializer_list") {
		return holder
	}
	return function
}

// placeInBlock gives a declaration the scope of the block that it is in. The name is known after the token declared.
func (f *File) placeInBlock(d *Declaration, declared int) {
	open := f.owningBrace(d.At)
	switch block := f.Block(open); {
	case block.Kind >= Initializer:
		f.makeLocal(d, declared, f.closer(open))
	case open < 0 && f.InDirective(d.At):
		directive, _ := f.DirectiveOf(d.At)
		d.ByMacro = strings.Clone(f.Text(directive.First + 2))
		f.makeLocal(d, declared, directive.Last)
	default:
		d.Scope, d.InClass, d.KnownAfter = block.Scope, block.Kind == Class, declared
	}
}

// owningBrace returns the brace of the block that a name declared at token i belongs to, or -1.
func (f *File) owningBrace(i int) int {
	open := f.brace(i)
	for f.Block(open).transparent {
		open = f.brace(open)
	}
	return open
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
	d.Local, d.local, d.KnownAfter = token.Range{First: declared + 1, Last: last}, true, declared
}

// ReachInBlock returns the tokens that see a local, or that see a member without leaving the braces that declare it.
func (f *File) ReachInBlock(d Declaration) token.Range {
	if d.Scope == "" {
		return d.Local
	}
	open := f.owningBrace(d.At)
	if d.InClass {
		return f.Inside(open)
	}
	return token.Range{First: d.KnownAfter + 1, Last: f.closer(open)}
}

// ReachOfMacro returns the tokens that see what the macro at token i declares: the rest of its block or,
// if it stands among parameters, of its function.
func (f *File) ReachOfMacro(i int) token.Range {
	if f.Is(f.Outer(i), "(") {
		return token.Range{First: i, Last: f.excerptAround(i, cuts{}).Last}
	}
	return f.restOfBlock(i)
}

// restOfBlock returns the tokens from i to the end of its braces, its macro or the file.
func (f *File) restOfBlock(i int) token.Range {
	if open := f.brace(i); open >= 0 {
		return token.Range{First: i, Last: f.closer(open)}
	}
	return token.Range{First: i, Last: f.bounds(i).Last}
}

// Package header lists what a toolkit's header declares, for the tools that keep the tables current.
// It reads a header as it is shipped, with all its branches, or after the preprocessor.
package header

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// Form is what a declaration declares.
type Form string

// The forms of declarations.
const (
	Function   Form = "function"
	Tag        Form = "tag" // a struct, class, union or enum
	Alias      Form = "alias"
	Enumerator Form = "enumerator"
	Variable   Form = "variable" // in a class, a field
	Macro      Form = "macro"
)

// Declaration is one name that a header declares.
type Declaration struct {
	Name       string
	Form       Form
	Scope      string // the namespaces and classes around it, such as cub::DeviceScan
	Offset     int
	IsTemplate bool
	// Specifiers are the tokens before the name, without a template's parameters.
	Specifiers []string
	// Parameters are the tokens of each parameter of a function, with its default value.
	Parameters [][]string
	// Enum is the type of an enumerator, by the name that a typedef gives it, if one follows the enumerators.
	Enum string
	// Body is the tokens that follow the name of a macro.
	Body []string
	// TakesArguments is set for a macro that is used like a function.
	TakesArguments bool
}

// Contents is what is in one header.
type Contents struct {
	Declarations []Declaration
	Words        []string // every identifier outside comments and strings
}

// Read scans the text of a header.
func Read(text string) (Contents, error) {
	f, err := token.Scan(&source.File{Text: text})
	if err != nil {
		return Contents{}, err
	}
	r := reader{File: f}
	r.readMacros()
	r.readBlock(0, f.Len(), "")
	return Contents{r.found, slices.Collect(f.Words())}, nil
}

type reader struct {
	*token.File
	found []Declaration
}

func (r *reader) readMacros() {
	for _, directive := range r.Directives {
		if name := directive.First + 2; directive.Name == "define" {
			r.found = append(r.found, Declaration{
				Name: r.Text(name), Form: Macro, Offset: r.Span(name).Start,
				Body:           r.Texts(token.Range{First: name + 1, Last: directive.Last - 1}),
				TakesArguments: r.Is(name+1, "(") && r.Span(name).End == r.Span(name+1).Start,
			})
		}
	}
}

// outermost returns the tokens from first to before end that are in no directive. Of a bracket it has only the opening one.
func (r *reader) outermost(first, end int) (tokens []int) {
	for i := first; i < end; i++ {
		if !r.InDirective(i) {
			tokens = append(tokens, i)
			i = max(i, r.Partner(i))
		}
	}
	return tokens
}

func (r *reader) inside(open int) []int { return r.outermost(open+1, r.Partner(open)) }

func (r *reader) index(tokens []int, texts ...string) int {
	return slices.IndexFunc(tokens, func(i int) bool { return r.Is(i, texts...) })
}

// readBlock cuts a file, a namespace or a class into statements.
func (r *reader) readBlock(first, end int, scope string) {
	var statement []int
	for _, i := range r.outermost(first, end) {
		if statement = append(statement, i); !r.Is(i, ";", "{") {
			continue
		}
		head, isTemplate := r.withoutTemplateHead(statement)
		namespace := r.index(head, "namespace")
		switch {
		case r.Is(i, ";"):
			r.readStatement(head[:max(0, len(head)-1)], Declaration{Scope: scope, IsTemplate: isTemplate})
		case namespace >= 0:
			r.readBlock(i+1, r.Partner(i), within(scope, strings.Join(r.spell(head[namespace+1:len(head)-1]), "")))
		case len(head) > 2 && r.Is(head[len(head)-3], "extern") && r.Kind(head[len(head)-2]) == token.String:
			if r.Partner(i) > i {
				r.readBlock(i+1, r.Partner(i), scope)
			}
		case r.tagKeyword(head) >= 0 || r.index(head, "=") >= 0 && r.index(head, "operator") < 0:
			continue // it goes on to its semicolon
		default:
			r.readStatement(head, Declaration{Scope: scope, IsTemplate: isTemplate})
		}
		statement = nil
	}
}

func within(scope, name string) string { return strings.Trim(scope+"::"+name, ":") }

func (r *reader) withoutTemplateHead(statement []int) (rest []int, isTemplate bool) {
	start := r.index(statement, "template")
	if start < 0 {
		return statement, false
	}
	depth := 0
	for n := start + 1; n < len(statement); n++ {
		if depth += r.angleDepth(statement[n]); depth <= 0 {
			rest, _ = r.withoutTemplateHead(statement[n+1:])
			break
		}
	}
	return rest, true
}

func (r *reader) angleDepth(i int) int {
	if text := r.Text(i); r.Is(i, "<", ">", ">>", ">>>") {
		return strings.Count(text, "<") - strings.Count(text, ">")
	}
	return 0
}

// tagKeyword returns where a statement that defines a type has its struct, class, union or enum, or -1.
func (r *reader) tagKeyword(statement []int) int {
	keyword, body := r.index(statement, "struct", "class", "union", "enum"), r.index(statement, "{")
	if keyword < 0 || body < keyword || r.Is(statement[body-1], "(") && r.functionName(statement[:body]) > keyword+1 {
		return -1
	}
	return keyword
}

func (r *reader) readStatement(statement []int, d Declaration) {
	if len(statement) == 0 || r.index(statement, "friend", "static_assert", "namespace", "operator") >= 0 {
		return
	}
	isTypedef := r.index(statement, "typedef") >= 0
	if keyword := r.tagKeyword(statement); keyword >= 0 {
		r.readType(statement, keyword, isTypedef, d)
	} else if using := r.index(statement, "using"); using >= 0 {
		r.declareLastName(statement[using+1:], Alias, d)
	} else if isTypedef {
		r.declareEach(statement, Alias, d)
	} else if name := r.functionName(statement); name >= 0 {
		d.Specifiers = r.spell(statement[:name])
		for _, parameter := range r.split(r.inside(statement[name+1])) {
			d.Parameters = append(d.Parameters, r.spell(parameter))
		}
		r.declare(statement[name], Function, d)
	} else if len(statement) > 1 && r.Is(statement[len(statement)-2], "struct", "class", "union") {
		r.declare(statement[len(statement)-1], Tag, d)
	} else if len(statement) > 1 {
		r.declareEach(statement, Variable, d)
	}
}

func (r *reader) readType(statement []int, keyword int, isTypedef bool, d Declaration) {
	body := r.index(statement, "{")
	open, declarators := statement[body], statement[body+1:]
	d.Specifiers = r.spell(statement[keyword : keyword+1])
	name := r.declareLastName(statement[keyword+1:body], Tag, d)
	form := Variable
	if isTypedef {
		form = Alias
	}
	alias := r.declareEach(declarators, form, d)
	name = cmp.Or(name, alias)
	if !r.Is(statement[keyword], "enum") {
		r.readBlock(open+1, r.Partner(open), within(d.Scope, name))
		return
	}
	if r.Is(statement[keyword+1], "class", "struct") {
		d.Scope = within(d.Scope, name)
	}
	d.Enum = cmp.Or(alias, name)
	startsItem := true
	for _, i := range r.inside(open) {
		if startsItem && r.Kind(i) == token.Identifier {
			r.declare(i, Enumerator, d)
		}
		startsItem = r.Is(i, ",")
	}
}

// functionName returns where a statement has the name of the function that it declares, or -1.
// Macros with arguments may come before it, so it is the last name with parentheses.
func (r *reader) functionName(statement []int) int {
	found, depth := -1, 0
	for n, i := range statement {
		if depth += r.angleDepth(i); depth == 0 && (r.Is(i, "=", "->") || r.Is(i, ":") && found >= 0) {
			break
		}
		if depth == 0 && n > 0 && n+1 < len(statement) && r.isName(i) && r.Is(statement[n+1], "(") && !r.Is(statement[n-1], "::") &&
			r.Kind(statement[n+1]+1) != token.String && r.Kind(statement[n+1]+1) != token.Number && !r.Is(statement[n+1]+1, "*") {
			found = n
		}
	}
	return found
}

func (r *reader) isName(i int) bool { return r.Kind(i) == token.Identifier && !IsReserved(r.Text(i)) }

// IsReserved reports whether a word is one of C++ or its compilers, which no declaration has for its name.
func IsReserved(word string) bool {
	return token.IsKeyword(word) || slices.Contains([]string{
		"void", "bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double", "auto",
		"final", "noexcept", "decltype", "alignas", "__attribute__", "__declspec", "__asm__", "__asm", "__restrict__",
	}, word)
}

// declareEach declares the names in a list such as `a, *b, (*c)(int)`, and returns the first.
func (r *reader) declareEach(list []int, form Form, d Declaration) (first string) {
	for n, declarator := range r.split(list) {
		if open := r.index(declarator, "("); open >= 0 && open+1 < len(declarator) && r.Is(declarator[open+1], "(") {
			declarator = r.inside(declarator[open])
		}
		if name := r.declareLastName(declarator, form, d); n == 0 {
			first = name
		}
	}
	return first
}

// declareLastName declares the last name before a value or a list of bases, and returns it.
func (r *reader) declareLastName(tokens []int, form Form, d Declaration) string {
	last, depth := -1, 0
	for n, i := range tokens {
		if r.Is(i, "=") || r.Is(i, ":") && !r.Is(i-1, "public", "private", "protected") {
			break
		}
		if depth += r.angleDepth(i); depth == 0 && r.isName(i) && (!r.Is(i+1, "(") || last < 0 && form == Alias) {
			last = n
		}
	}
	if last < 0 {
		return ""
	}
	d.Specifiers = slices.Concat(d.Specifiers, r.spell(tokens[:last]))
	r.declare(tokens[last], form, d)
	return r.Text(tokens[last])
}

func (r *reader) declare(i int, form Form, d Declaration) {
	d.Name, d.Form, d.Offset = r.Text(i), form, r.Span(i).Start
	r.found = append(r.found, d)
}

// split cuts at the commas that are in no template's arguments.
func (r *reader) split(list []int) (items [][]int) {
	start, depth := 0, 0
	for n, i := range list {
		if depth += r.angleDepth(i); depth == 0 && r.Is(i, ",") {
			items, start = append(items, list[start:n]), n+1
		}
	}
	if start < len(list) {
		items = append(items, list[start:])
	}
	return items
}

// spell returns the texts of some outermost tokens, and of all that their brackets hold.
func (r *reader) spell(tokens []int) (texts []string) {
	for _, first := range tokens {
		for i := first; i <= max(first, r.Partner(first)); i++ {
			if !r.InDirective(i) {
				texts = append(texts, r.Text(i))
			}
		}
	}
	return texts
}

package eval

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/source"
)

type makeReader struct{ *reader }

func (r *reader) readMake(file *outline.Node) {
	for _, n := range file.Children {
		makeReader{r}.line(n)
	}
}

func (r makeReader) line(n *outline.Node) {
	switch n.Kind {
	case outline.Assignment:
		r.assignment(n)
	case outline.Recipe:
		r.recipe(n.Span)
	case outline.Command:
		r.command(n)
	}
}

func (r makeReader) command(n *outline.Node) {
	switch name := r.Slice(n.Child(outline.Name).Span); {
	case name == "ifeq", name == "ifneq", name == "ifdef", name == "ifndef":
		r.openChain(n.Span)
		r.branch(r.condition(n))
	case name == "if" && len(n.Children) == 2: // automake's
		test := n.Children[1].Span
		variable, negated := strings.CutPrefix(r.Slice(test), "!")
		r.openChain(n.Span)
		r.branch(r.compare(Operand{Text: variable}, relation{operator: IsSet, negated: negated}, Operand{}, test))
	case name == "else" && n.Child(outline.Body).Exists():
		r.branch(r.condition(n.Child(outline.Body)))
	case name == "else":
		r.branch(nil)
	case name == "endif":
		r.close()
	case strings.HasPrefix(name, "$(error"):
		r.exit(nil)
	default:
		for _, word := range n.Children {
			for _, evaluated := range word.Children { // by $(eval ...)
				r.line(evaluated)
			}
		}
	}
}

func (r makeReader) condition(command *outline.Node) *Condition {
	keyword, test := r.Slice(command.Child(outline.Name).Span), command.Child(outline.Test)
	left, right := r.Slice(test.Child(outline.Left).Span), r.Slice(test.Child(outline.Right).Span)
	negated := strings.HasPrefix(keyword, "ifn")
	switch {
	case strings.HasSuffix(keyword, "def"):
		return r.compare(Operand{Text: left}, relation{operator: IsSet, negated: negated}, Operand{}, command.Span)
	case !test.Child(outline.Right).Exists(), strings.Contains(left+right, ","): // a function of several arguments is not evaluated
		return r.opaque(command.Span)
	}
	return r.compare(operandOf(left), relation{operator: Equal, negated: negated}, operandOf(right), command.Span)
}

func (r makeReader) assignment(n *outline.Node) {
	operator, value := r.Slice(n.Child(outline.Operator).Span), n.Child(outline.Value).Span
	s := r.add(Statement{Start: n.Start, Variable: r.Slice(n.Child(outline.Name).Span)})
	if n.Child(outline.Target).Exists() {
		s.Scope = &Scope{Parent: r.scope, Test: unknown(), Unit: r.scope.Unit} // it holds only while those targets are built
	}
	if operator == "+=" || operator == "?=" {
		s.Effect = Append
	}
	if r.isPlain(value) && operator != "!=" {
		r.addText(s, value)
		keepIfSelfRead(s)
	} else if s.Effect == Set {
		s.Effect = Edit
	}
}

// makeFilter matches a function that may drop a part of its text, or a substitution such as $(A:old=new).
var makeFilter = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$[({](filter|(if|or|subst|patsubst|findstring|call|shell) |\w+:[^=)}]+=)`)
})

// isPlain reports whether all of a text ends up in the result.
func (r makeReader) isPlain(text source.Span) bool { return !makeFilter().MatchString(r.Slice(text)) }

// recipe reads a line that is a single command and must succeed. It is not parsed as shell, since Make's variables are no shell.
func (r makeReader) recipe(line source.Span) {
	text := strings.TrimLeft(r.Slice(line), "@+")
	if !r.isPlain(line) || strings.ContainsAny(text, "|&") || strings.Contains(text, "; ") || strings.HasPrefix(text, "-") {
		return
	}
	words := strings.Fields(text)
	if len(words) == 0 {
		return
	}
	if command := path.Base(operandOf(words[0]).Text); command != "echo" && command != "printf" {
		r.addText(r.add(Statement{Start: line.Start, Command: command}), line)
	}
}

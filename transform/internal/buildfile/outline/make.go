package outline

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hipshift/hipshift/transform/internal/source"
)

func readMake(text string) *Outline {
	r := &makeReader{builder: newBuilder(text)}
	for at := 0; at < len(text); {
		end := lineEnd(text, at)
		for end < len(text) && end > at && text[end-1] == '\\' {
			end = lineEnd(text, end+1)
		}
		r.line(span(at, end))
		at = end + 1
	}
	return &r.Outline
}

type makeReader struct {
	*builder
	inRule, inDefine bool
}

func (r *makeReader) line(line source.Span) {
	recipe := r.inRule && strings.HasPrefix(r.slice(line), "\t")
	if hash := strings.IndexByte(r.slice(line), '#'); hash == 0 || hash > 0 && r.text[line.Start+hash-1] != '\\' {
		r.Comments = append(r.Comments, span(line.Start+hash, line.End))
		line.End = line.Start + hash
	}
	line = r.trim(line)
	switch keyword := leadingName(r.slice(line)); {
	case line.Start == line.End:
	case keyword == "define" || keyword == "endef":
		r.inDefine = keyword == "define"
	case r.inDefine:
	case recipe:
		r.recipe(line)
	case isMakeConditional(keyword):
		r.openChain(line)
		r.branch(r.condition(line))
	case keyword == "else":
		if rest := r.trim(span(line.Start+len(keyword), line.End)); rest.Start < rest.End {
			r.branch(r.condition(rest))
		} else {
			r.branch(nil)
		}
	case keyword == "endif":
		r.close()
	case strings.HasPrefix(r.slice(line), "$(error"):
		r.exit(nil)
	default:
		r.assignmentOrRule(line)
	}
}

func isMakeConditional(word string) bool {
	return slices.Contains([]string{"ifeq", "ifneq", "ifdef", "ifndef"}, word)
}

func (r *makeReader) condition(line source.Span) *Condition {
	keyword := leadingName(r.slice(line))
	rest, negated := strings.TrimSpace(r.slice(line)[len(keyword):]), strings.HasPrefix(keyword, "ifn")
	if strings.HasSuffix(keyword, "def") {
		return r.compare(Operand{Text: rest}, relation{operator: IsSet, negated: negated}, Operand{}, line)
	}
	separator := " "
	if strings.HasPrefix(rest, "(") {
		rest, separator = strings.TrimSuffix(rest[1:], ")"), ","
	}
	if sides := strings.Split(rest, separator); len(sides) == 2 {
		left, right := operandOf(strings.TrimSpace(sides[0])), operandOf(strings.TrimSpace(sides[1]))
		return r.compare(left, relation{operator: Equal, negated: negated}, right, line)
	}
	return r.opaque(line)
}

func (r *makeReader) assignmentOrRule(line source.Span) {
	left, _, assigns := strings.Cut(r.slice(line), "=")
	names := strings.Fields(strings.TrimRight(left, "+?:!"))
	if r.inRule = !assigns; !assigns || len(names) == 0 {
		return
	}
	s := r.add(Statement{Start: line.Start, Variable: names[len(names)-1]})
	if strings.Contains(strings.TrimRight(left, ":"), ":") { // for some targets only
		s.Scope = &Scope{Parent: r.scope, Test: unknown(), Unit: r.scope.Unit}
	}
	if strings.HasSuffix(left, "+") || strings.HasSuffix(left, "?") {
		s.Effect = Append
	}
	if value := r.trim(span(line.Start+len(left)+1, line.End)); r.isPlain(value) && !strings.HasSuffix(left, "!") {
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
func (r *makeReader) isPlain(text source.Span) bool { return !makeFilter().MatchString(r.slice(text)) }

// recipe reads a line that is a single command. Make's variables keep it from being shell that a parser takes.
func (r *makeReader) recipe(line source.Span) {
	text := strings.TrimLeft(r.slice(line), "@+")
	if !r.isPlain(line) || strings.ContainsAny(text, "|&") || strings.Contains(text, "; ") || text == "" || text[0] == '-' {
		return
	}
	if command := path.Base(operandOf(strings.Fields(text + " :")[0]).Text); command != "echo" && command != "printf" {
		r.addText(r.add(Statement{Start: line.Start, Command: command}), line)
	}
}

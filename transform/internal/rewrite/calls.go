package rewrite

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/lint"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// rewriteCalls applies the [calls] of the rules.
func (e *editor) rewriteCalls() {
	for _, word := range e.Node.Notable {
		rewrites := e.Rules.Calls(word)
		if len(rewrites) == 0 {
			continue
		}
		_, toolkit := e.Rules.Name(word)
		for i := range e.Uses(word) {
			call, ok := e.Call(i)
			n := slices.IndexFunc(rewrites, func(r rules.Call) bool { return r.Arity == len(call.Arguments) })
			if !ok || n < 0 || !e.free(i) || e.Find(e.Inside(call.Open), "__VA_ARGS__") >= 0 {
				continue
			}
			// A project's own rule is about a function that the project may well declare.
			if _, declares := e.Declaration(i); !declares && (toolkit && e.MeansToolkit(i) || !toolkit && e.InCode(i) && !e.IsMember(i) && !e.IsPasted(i)) {
				e.rewriteCall(i, call, rewrites[n])
			}
		}
	}
}

func (e *editor) rewriteCall(i int, call syntax.Call, rewrite rules.Call) {
	callee, _, _ := strings.Cut(rewrite.Text[0], "(")
	if strings.HasPrefix(callee, "hipshift::") {
		if e.Minimal {
			return
		}
		e.helper(i, callee)
	}
	name, _ := e.Rules.Name(e.Text(i))
	e.count(name.Library, 0)
	if gaps, ok := gapsOf(rewrite); ok {
		// Only inserting keeps the layout and the comments between the arguments.
		e.replace(lint.At(i), callee)
		for n, argument := range call.Arguments {
			if !e.isNeedlessCast(argument, gaps[2*n], gaps[2*n+1]) {
				e.wrapArgument(argument, gaps[2*n], gaps[2*n+1])
			}
		}
		return
	}
	parts := make([]token.Range, len(rewrite.Arguments))
	for n, argument := range rewrite.Arguments {
		parts[n] = call.Arguments[argument]
	}
	e.claimed[i] = true
	e.compose(token.Range{First: i, Last: call.Close}, rewrite.Text, parts)
}

// wrapArgument keeps clear of an #if that chooses the argument.
func (e *editor) wrapArgument(argument token.Range, before, after string) {
	if e.Kind(argument.First) == token.DirectiveStart || e.Kind(argument.Last) == token.DirectiveEnd {
		e.insert(e.Span(argument.First-1).End, before)
		e.insert(e.Span(argument.Last+1).Start, after)
	} else {
		e.wrap(argument, before, after)
	}
}

// isNeedlessCast reports whether some text casts an argument to an untyped pointer that is one already.
// C has no overloads to make up for.
func (e *editor) isNeedlessCast(argument token.Range, before, after string) bool {
	return strings.HasPrefix(before, "reinterpret_cast<") && strings.Contains(before, "void *") && after == ")" &&
		(e.Find(token.Range{First: argument.First, Last: min(argument.Last, argument.First+3)}, "void") >= 0 || strings.HasSuffix(e.Node.Path, ".c"))
}

// gapsOf returns the text before and after each argument, if a rewrite keeps them all in order.
func gapsOf(rewrite rules.Call) (gaps []string, ok bool) {
	if rewrite.Arity == 0 || len(rewrite.Arguments) != rewrite.Arity {
		return nil, false
	}
	_, before, ok := strings.Cut(rewrite.Text[0], "(")
	for n, argument := range rewrite.Arguments {
		after, next, found := strings.Cut(rewrite.Text[n+1], ",")
		if n == rewrite.Arity-1 {
			after, found = strings.CutSuffix(rewrite.Text[n+1], ")")
		}
		ok = ok && found && argument == n
		gaps, before = append(gaps, before, after), strings.TrimLeft(next, " ")
	}
	return gaps, ok
}

package eval

import (
	"fmt"
	"slices"
)

// mostCalledCommands bounds the commands that calls of functions carry out in one project, since calls can multiply.
const mostCalledCommands = 200_000

// cmakeFunction is a function or macro that the walk has met.
type cmakeFunction struct {
	build  *Build
	scope  *Scope
	body   []call
	home   position // where it is defined
	called bool
}

// define adds a command to the body of the function around it.
func (w *cmakeWalk) define(b *Build, c call, at position) {
	f := w.functions[c.scope.Unit.Function]
	if f == nil || f.scope != c.scope.Unit {
		f = &cmakeFunction{build: b, scope: c.scope.Unit, home: at}
		w.functions[f.scope.Function], w.defined = f, append(w.defined, f)
	}
	if len(f.body) == 0 || f.body[len(f.body)-1].start < c.start { // a file may be included again
		f.body = append(f.body, c)
	}
}

// call carries out a function's body, and reports whether it did.
func (w *cmakeWalk) call(f *cmakeFunction, arguments []value, at position) bool {
	if w.calledCommands += len(f.body); w.calledCommands > mostCalledCommands || w.calls >= deepestInclude {
		return false
	}
	f.called = true
	if !f.scope.isMacro {
		at.caller, at.variables = at.variables, newVariables(at.variables)
	}
	named := min(len(arguments), len(f.scope.parameters))
	for n, argument := range arguments[:named] {
		at.variables.set(f.scope.parameters[n], Yes, argument)
		at.variables.set(fmt.Sprint("ARGV", n), Yes, argument)
	}
	at.variables.set("ARGV", Yes, arguments...)
	at.variables.set("ARGN", Yes, arguments[named:]...)
	w.runBody(f, at)
	return true
}

func (w *cmakeWalk) runBody(f *cmakeFunction, at position) {
	w.calls++
	for _, c := range f.body {
		w.execute(f.build.Script, c, at.within(w.enters(f.build, c.scope), w.place(f.build.File, c.start)))
	}
	w.calls--
}

// runUncalled reads the functions that no call was seen of. Another project may call them.
func (w *cmakeWalk) runUncalled() {
	for n := 0; n < len(w.defined); n++ {
		if f := w.defined[n]; !f.called {
			at := f.home.within(Maybe, f.home.place)
			at.variables = newVariables(at.variables)
			w.runBody(f, at)
		}
	}
}

// parseArguments carries out cmake_parse_arguments(PREFIX KEYWORDS... ARGUMENTS...), also in its form with PARSE_ARGV.
func (at position) parseArguments(s *Script, c call) {
	const keywordLists = 3
	written, given := c.arguments, []value(nil)
	if len(written) > 2 && s.Slice(written[0]) == "PARSE_ARGV" {
		written = written[2:]
		given, _ = at.variables.lookUp("ARGN")
	}
	if len(written) <= keywordLists {
		return
	}
	prefix, keywords := at.expand(s, written[0]), at.expand(s, written[1:1+keywordLists]...)
	if len(prefix) == 0 {
		return
	}
	values, keyword := map[string][]value{}, "UNPARSED_ARGUMENTS"
	for _, argument := range append(given, at.expand(s, written[1+keywordLists:]...)...) {
		if slices.ContainsFunc(keywords, func(k value) bool { return k.text == argument.text }) {
			keyword = argument.text
		} else {
			values[keyword] = append(values[keyword], argument)
		}
	}
	for _, keyword := range append(keywords, value{text: "UNPARSED_ARGUMENTS"}) {
		at.variables.set(prefix[0].text+"_"+keyword.text, Yes, values[keyword.text]...)
	}
}

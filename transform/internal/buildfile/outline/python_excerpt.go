package outline

import (
	"slices"
	"strings"

	"github.com/smacker/go-tree-sitter/python"

	"github.com/hipshift/hipshift/transform/internal/source"
)

// pythonLine is a logical line. Finding these is a hundred times cheaper than parsing,
// so that the parser can be given only those that matter.
type pythonLine struct {
	source.Span     // from the start of its indentation
	indent      int // bytes
	parent      int // the line that opens its block, or -1
	first       int // for an elif, else or except, the line that starts its statement; otherwise itself
	keyword     string
}

// pythonLines stops at the first statement of the module that starts after an offset.
func pythonLines(text string, until int) (lines []pythonLine) {
	previous := -1
	for at := 0; at < len(text); {
		code := at
		for code < len(text) && (text[code] == ' ' || text[code] == '\t') {
			code++
		}
		end := logicalLineEnd(text, code)
		if code < end && text[code] != '#' {
			line := pythonLine{Span: span(at, end), indent: code - at, first: len(lines), keyword: leadingName(text[code:end])}
			for ; previous >= 0 && lines[previous].indent >= line.indent; previous = lines[previous].parent {
				switch line.keyword {
				case "elif", "else", "except", "finally":
					line.first = lines[previous].first
				}
			}
			if at > until && previous < 0 && line.first == len(lines) {
				break
			}
			line.parent, previous = previous, len(lines)
			lines = append(lines, line)
		}
		at = end + 1
	}
	return lines
}

// lastImport searches forwards, which the library does many times faster than backwards.
func lastImport(text string) (last int) {
	for {
		skipped := strings.Index(text[last:], "import")
		if skipped < 0 {
			return last
		}
		last += skipped + 1
	}
}

func logicalLineEnd(text string, at int) int {
	for open := 0; at < len(text); at++ {
		switch text[at] {
		case '\n':
			if open <= 0 {
				return at
			}
		case '\\':
			at++
		case '#':
			at = lineEnd(text, at) - 1
		case '(', '[', '{':
			open++
		case ')', ']', '}':
			open--
		case '"', '\'':
			at = stringEnd(text, at) - 1
		}
	}
	return len(text)
}

func stringEnd(text string, start int) int {
	quote := text[start : start+1]
	if start+2 < len(text) && text[start+1] == quote[0] && text[start+2] == quote[0] {
		quote = text[start : start+3]
	}
	for at := start + len(quote); at < len(text); at++ {
		switch c := text[at]; {
		case c == '\\':
			at++
		case c == '\n' && len(quote) == 1:
			return at
		case c == quote[0] && strings.HasPrefix(text[at:], quote):
			return at + len(quote)
		}
	}
	return len(text)
}

// excerptOf joins the chosen lines and every clause of the statements around them.
// The grammar accepts the empty blocks that this leaves.
func excerptOf(text string, lines []pythonLine, chosen []bool) *excerpt {
	for i, line := range slices.Backward(lines) {
		if chosen[i] {
			if chosen[line.first] = true; line.parent >= 0 {
				chosen[line.parent] = true
			}
		}
	}
	part := &excerpt{}
	for _, line := range lines {
		if chosen[line.first] {
			part.addLine(text, line.Span)
		}
	}
	return part
}

// PythonPart reads only the statements that matter, and the heads of those around them.
func PythonPart(text string, matters func(source.Span) bool) *Outline {
	lines := pythonLines(text, len(text))
	chosen := make([]bool, len(lines))
	for i, line := range lines {
		if chosen[i] = chosen[i] || matters(line.Span); chosen[i] && text[line.Start+line.indent] == '@' && i+1 < len(lines) {
			chosen[i+1] = true // a decorator does not parse alone
		}
	}
	return readPython(text, excerptOf(text, lines, chosen))
}

// PythonImports reads only those imports that matter themselves, or that lie under or after a test that does.
func PythonImports(text string, matters func(source.Span) bool) *Outline {
	lines := pythonLines(text, lastImport(text))
	chosen := make([]bool, len(lines))
	tested := make([]bool, len(lines))   // by the first line of a statement
	exited := make([]bool, len(lines)+1) // by the line that opens a block, plus one
	under := make([]bool, len(lines))
	var exits []int
	wanted := false
	for i, line := range lines {
		isTest := line.keyword == "if" || line.keyword == "elif" || line.keyword == "assert"
		tested[line.first] = tested[line.first] || isTest && matters(line.Span)
		under[i] = tested[line.first] || exited[line.parent+1] || line.parent >= 0 && under[line.parent]
		code := text[line.Start+line.indent : line.End]
		switch {
		case line.keyword == "assert" && tested[i]:
			exited[line.parent+1], exits = true, append(exits, i)
		case line.keyword == "import", line.keyword == "from", isTest && strings.Contains(code, "import "):
			if under[i] || matters(line.Span) {
				chosen[i], wanted = true, true
				for _, exit := range exits {
					chosen[exit] = true
				}
				exits = exits[:0]
			}
		case line.parent >= 0 && tested[lines[line.parent].first] &&
			(line.keyword == "return" || line.keyword == "raise" || strings.HasPrefix(code, "sys.exit(")):
			exited[lines[line.parent].parent+1], exits = true, append(exits, i)
		}
	}
	if !wanted {
		return &Outline{}
	}
	return readPython(text, excerptOf(text, lines, chosen))
}

// PythonMayBind reports whether a module may have a name. It errs towards yes: outside its
// functions and classes, a module can only use a name that it has.
func PythonMayBind(text, name string) bool {
	if !strings.Contains(text, name) {
		return false
	}
	lines := pythonLines(text, len(text))
	chosen, local := make([]bool, len(lines)), make([]bool, len(lines))
	for i, line := range lines {
		if line.parent >= 0 {
			local[i] = local[line.parent] || slices.Contains([]string{"def", "class", "async"}, lines[line.parent].keyword)
		}
		chosen[i] = (!local[i] || line.keyword == "global") && strings.Contains(text[line.Start:line.End], name)
	}
	b := newBuilder(text)
	return b.binds(b.parse(python.GetLanguage(), excerptOf(text, lines, chosen)), name)
}

func (b *builder) binds(n *node, name string) bool {
	switch {
	case n.kind == errorKind:
		return true
	case n.kind == "identifier":
		return b.slice(n.Span) == name
	case n.field == "module_name", n.field == "parameters":
		return false
	case n.kind == "attribute":
		return b.binds(n.child("object"), name)
	case n.kind == "aliased_import":
		return b.binds(n.child("alias"), name)
	}
	return slices.ContainsFunc(n.children, func(child *node) bool { return b.binds(child, name) })
}

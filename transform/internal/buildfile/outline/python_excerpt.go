package outline

import (
	"slices"
	"strings"

	"github.com/smacker/go-tree-sitter/python"

	"github.com/hipshift/hipshift/transform/internal/source"
)

// PythonPart parses only the logical lines that are wanted, and the heads of the statements around them.
// The other lines become gaps, so the result is not lossless.
func PythonPart(file *source.File, wanted func(line source.Span) bool) *Outline {
	p := newParser(file, Python)
	lines := pythonLines(p.text, len(p.text))
	chosen := make([]bool, len(lines))
	for i, line := range lines {
		chosen[i] = chosen[i] || wanted(p.inFile(line.Span))
		if chosen[i] && p.text[line.Start+line.indent] == '@' && i+1 < len(lines) {
			chosen[i+1] = true // a decorator does not parse alone
		}
	}
	return p.pythonExcerpt(lines, chosen)
}

// PythonImports is like [PythonPart], for imports. It takes one that is wanted itself, one under a
// wanted test, and one after a wanted test that may leave the block, together with that exit.
func PythonImports(file *source.File, wanted func(line source.Span) bool) *Outline {
	p := newParser(file, Python)
	lines := pythonLines(p.text, lastImport(p.text))
	chosen := make([]bool, len(lines))
	hasTest := make([]bool, len(lines))   // a statement has had a wanted test; by its first line
	hasExit := make([]bool, len(lines)+1) // a block may have been left under such a test; by the line that opens it, plus one
	depends := make([]bool, len(lines))   // whether a line runs depends on such a test
	var exits []int                       // not chosen yet, since no import has followed them
	for i, line := range lines {
		isTest := line.keyword == "if" || line.keyword == "elif" || line.keyword == "assert"
		hasTest[line.first] = hasTest[line.first] || isTest && wanted(p.inFile(line.Span))
		depends[i] = hasTest[line.first] || hasExit[line.parent+1] || line.parent >= 0 && depends[line.parent]
		code := p.text[line.Start+line.indent : line.End]
		switch {
		case line.keyword == "assert" && hasTest[i]:
			hasExit[line.parent+1], exits = true, append(exits, i)
		case line.keyword == "import", line.keyword == "from", isTest && strings.Contains(code, "import "):
			if depends[i] || wanted(p.inFile(line.Span)) {
				chosen[i] = true
				for _, exit := range exits {
					chosen[exit] = true
				}
				exits = exits[:0]
			}
		case line.parent >= 0 && hasTest[lines[line.parent].first] &&
			(line.keyword == "return" || line.keyword == "raise" || strings.HasPrefix(code, "sys.exit(")):
			hasExit[lines[line.parent].parent+1], exits = true, append(exits, i)
		}
	}
	return p.pythonExcerpt(lines, chosen)
}

// PythonGlobals is like [PythonPart], for the lines that have a text and can bind a name of the
// module: those outside functions and classes, and global statements.
func PythonGlobals(file *source.File, text string) *Outline {
	p := newParser(file, Python)
	lines := pythonLines(p.text, len(p.text))
	chosen, local := make([]bool, len(lines)), make([]bool, len(lines))
	for i, line := range lines {
		if line.parent >= 0 {
			local[i] = local[line.parent] || slices.Contains([]string{"def", "class", "async"}, lines[line.parent].keyword)
		}
		chosen[i] = (!local[i] || line.keyword == "global") && strings.Contains(p.slice(line.Span), text)
	}
	return p.pythonExcerpt(lines, chosen)
}

// pythonExcerpt parses the chosen lines and every clause of the statements around them.
// The grammar accepts the empty blocks that this leaves.
func (p *parser) pythonExcerpt(lines []pythonLine, chosen []bool) *Outline {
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
			part.addLine(p.text, line.Span)
		}
	}
	return p.finish(branch(File, "", p.parseTree(python.GetLanguage(), part)))
}

// lastImport returns an offset in the last "import". It searches forwards, which the standard library does many times faster than backwards.
func lastImport(text string) (last int) {
	for {
		skipped := strings.Index(text[last:], "import")
		if skipped < 0 {
			return last
		}
		last += skipped + 1
	}
}

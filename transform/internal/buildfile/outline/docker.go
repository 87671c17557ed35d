package outline

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/source"
)

// dockerfile returns a command for each instruction. The shell that RUN runs is its Body.
func (p *parser) dockerfile() (commands []*Node) {
	d := &dockerParser{parser: p}
	for d.at < len(d.text) {
		if lines := d.instructionLines(); len(lines) > 0 {
			commands = append(commands, d.instruction(lines))
		}
	}
	return commands
}

type dockerParser struct {
	*parser
	at int
}

func (d *dockerParser) nextLine() source.Span {
	line := span(d.at, lineEnd(d.text, d.at))
	d.at = line.End + 1
	return line
}

// instructionLines returns the lines of the next instruction, without comments and backslashes.
func (d *dockerParser) instructionLines() (lines []source.Span) {
	for d.at < len(d.text) {
		line := d.trim(d.nextLine())
		text, continued := strings.CutSuffix(d.slice(line), `\`)
		if strings.HasPrefix(text, "#") {
			d.comments = append(d.comments, line)
			continue
		} else if line.Start == line.End {
			continue
		}
		if line.End = line.Start + len(text); lines != nil && d.text[line.Start-1] != '\n' {
			line.Start-- // keep one blank of the indentation, which separates words
		}
		if lines = append(lines, line); !continued {
			break
		}
	}
	return lines
}

func (d *dockerParser) instruction(lines []source.Span) *Node {
	keyword := strings.ToUpper(LeadingName(d.slice(lines[0])))
	name := leaf(Word, Name, span(lines[0].Start, lines[0].Start+len(keyword)))
	lines[0].Start = name.End
	children := append([]*Node{name}, wordsAt(Argument, d.words(lines))...)
	if keyword != "RUN" && keyword != "COPY" {
		return branch(Command, "", children...)
	}
	before, after, _ := strings.Cut(string(d.join(lines, name.End).text), "<<")
	if marker := LeadingName(strings.TrimLeft(after, `-"'`)); StartsAsName(marker) {
		return branch(Command, "", append(children, d.hereDocument(marker, keyword == "RUN" && feedsShell(before))...)...)
	}
	// RUN's own options, such as --mount, come before the script.
	first := slices.IndexFunc(children, func(n *Node) bool { return n != name && !strings.HasPrefix(d.slice(n.Span), "--") })
	if keyword == "RUN" && first >= 0 {
		script := d.join(lines, children[first].Start)
		children = append(children[:first], branch(Script, Body, d.shell(script)))
	}
	return branch(Command, "", children...)
}

// join returns the lines of an instruction from an offset on, as one line.
func (d *dockerParser) join(lines []source.Span, from int) *excerpt {
	joined := &excerpt{}
	for _, line := range lines {
		if line.End > from {
			joined.add(d.text, span(max(line.Start, from), line.End))
		}
	}
	return joined
}

// feedsShell reports whether a here-document goes to a shell, given the words before its <<.
func feedsShell(command string) bool {
	words := strings.Fields(command)
	return len(words) == 0 || strings.HasPrefix(words[len(words)-1], "--") || strings.HasSuffix(words[len(words)-1], "sh")
}

// hereDocument reads the lines up to an end marker, and the marker.
func (d *dockerParser) hereDocument(marker string, isScript bool) []*Node {
	body := span(min(d.at, len(d.text)), min(d.at, len(d.text)))
	var end []*Node
	for d.at < len(d.text) && end == nil {
		if line := d.nextLine(); strings.TrimSpace(d.slice(line)) == marker {
			end = []*Node{leaf(Word, "", d.trim(line))}
		} else {
			body.End = min(d.at, len(d.text))
		}
	}
	if !isScript || body.Start == body.End {
		return append([]*Node{leaf(Text, Body, body)}, end...)
	}
	script := &excerpt{}
	script.add(d.text, body)
	return append([]*Node{branch(Script, Body, d.shell(script))}, end...)
}

// words splits lines at white space outside quotes.
func (d *dockerParser) words(lines []source.Span) (words []source.Span) {
	var quote byte
	for _, line := range lines {
		inWord := quote != 0
		for at := line.Start; at < line.End; at++ {
			c := d.text[at]
			if quote == 0 && (c == ' ' || c == '\t') {
				inWord = false
				continue
			}
			if !inWord {
				words, inWord = append(words, span(at, at)), true
			}
			words[len(words)-1].End = at + 1
			if c == quote {
				quote = 0
			} else if quote == 0 && (c == '"' || c == '\'') {
				quote = c
			}
		}
	}
	return words
}

package outline

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/source"
)

// cmake returns a flat list of commands, as the language has it: if and endif are commands too.
func (p *parser) cmake() (commands []*Node) {
	c := &cmakeParser{parser: p}
	for {
		name, ok := c.token()
		switch {
		case !ok:
			return commands
		case strings.HasPrefix(strings.TrimLeft(c.text[c.at:], " \t"), "("):
			commands = append(commands, c.command(name))
		default:
			commands = append(commands, leaf(Unparsed, "", name))
		}
	}
}

type cmakeParser struct {
	*parser
	at int
}

// command reads from the opening parenthesis on. A parenthesis between the outer two is an argument of its own, as it is to CMake.
func (c *cmakeParser) command(name source.Span) *Node {
	opening, _ := c.token()
	var arguments, closing []*Node
	for depth := 1; depth > 0; {
		token, ok := c.token()
		if !ok {
			break
		}
		switch c.slice(token) {
		case "(":
			depth++
		case ")":
			depth--
		}
		if depth > 0 {
			arguments = append(arguments, leaf(Word, Argument, token))
		} else {
			closing = []*Node{leaf(Punctuation, "", token)}
		}
	}
	if len(arguments) > 0 && slices.Contains([]string{"if", "elseif", "while"}, strings.ToLower(c.slice(name))) {
		arguments = []*Node{branch(Condition, Test, arguments...)}
	}
	head := []*Node{leaf(Word, Name, name), leaf(Punctuation, "", opening)}
	return branch(Command, "", slices.Concat(head, arguments, closing)...)
}

// token returns the next word or parenthesis, and notes the comments before it.
func (c *cmakeParser) token() (source.Span, bool) {
	for c.at < len(c.text) {
		start := c.at
		switch c.text[start] {
		case ' ', '\t', '\n':
			c.at++
			continue
		case '#':
			if c.at++; !c.skipBrackets() {
				c.at = lineEnd(c.text, start)
			}
			c.comments = append(c.comments, span(start, c.at))
			continue
		case '(', ')':
			c.at++
		default:
			if !c.skipBrackets() {
				c.skipWord()
			}
		}
		return span(start, c.at), true
	}
	return source.Span{}, false
}

// skipBrackets passes [[text]] or [=[text]=].
func (c *cmakeParser) skipBrackets() bool {
	rest, ok := strings.CutPrefix(c.text[c.at:], "[")
	body := strings.TrimLeft(rest, "=")
	if !ok || !strings.HasPrefix(body, "[") {
		return false
	}
	_, after, _ := strings.Cut(body, "]"+rest[:len(rest)-len(body)]+"]")
	c.at = len(c.text) - len(after)
	return true
}

func (c *cmakeParser) skipWord() {
	for quoted := false; c.at < len(c.text); c.at++ {
		switch b := c.text[c.at]; {
		case b == '\\' && c.at+1 < len(c.text):
			c.at++
		case b == '"':
			quoted = !quoted
		case !quoted && strings.IndexByte(" \t\n()#", b) >= 0:
			return
		}
	}
}

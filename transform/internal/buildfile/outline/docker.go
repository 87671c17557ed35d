package outline

import (
	"bytes"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/source"
)

// readDockerfile also reads the shell of RUN instructions.
func readDockerfile(text string) *Outline {
	r := &dockerReader{builder: newBuilder(text), stages: map[string]*Scope{}}
	r.file = r.scope
	for r.at < len(text) {
		if keyword, rest := r.instruction(); len(rest) > 0 {
			r.apply(keyword, rest)
		}
	}
	return &r.Outline
}

type dockerReader struct {
	*builder
	at     int
	file   *Scope
	stages map[string]*Scope
}

func (r *dockerReader) nextLine() source.Span {
	line := span(r.at, lineEnd(r.text, r.at))
	r.at = line.End + 1
	return line
}

// instruction returns the next keyword and the lines of its arguments, without comments and backslashes.
func (r *dockerReader) instruction() (keyword string, lines []source.Span) {
	for r.at < len(r.text) {
		line := r.trim(r.nextLine())
		text, continued := strings.CutSuffix(r.slice(line), `\`)
		if strings.HasPrefix(text, "#") {
			r.Comments = append(r.Comments, line)
			continue
		} else if line.Start == line.End {
			continue
		}
		if line.End = line.Start + len(text); lines == nil {
			keyword = strings.ToUpper(leadingName(text))
			line.Start += len(keyword)
		} else if r.text[line.Start-1] != '\n' {
			line.Start-- // the indentation separates words
		}
		if lines = append(lines, line); !continued {
			break
		}
	}
	return keyword, lines
}

func (r *dockerReader) apply(keyword string, lines []source.Span) {
	switch keyword {
	case "FROM":
		r.from(r.words(lines))
	case "ARG", "ENV":
		r.variables(r.words(lines))
	case "RUN", "COPY":
		script := &excerpt{}
		for _, line := range lines {
			script.add(r.text, line)
		}
		if body, alone := r.hereDocument(string(script.text)); body != nil {
			if script = body; !alone {
				return
			}
		}
		if keyword == "RUN" {
			blankOptions(script.text)
			r.shell(script)
		}
	}
}

// blankOptions hides RUN's own options, such as --mount, from the shell.
func blankOptions(script []byte) {
	for script = bytes.TrimLeft(script, " \t"); bytes.HasPrefix(script, []byte("--")); script = bytes.TrimLeft(script, " \t") {
		for i := 0; i < len(script) && script[i] != ' ' && script[i] != '\t'; i++ {
			script[i] = ' '
		}
	}
}

// hereDocument takes the lines up to the end marker of a command with <<. They are a script if no program reads them.
func (r *dockerReader) hereDocument(command string) (body *excerpt, isScript bool) {
	before, after, ok := strings.Cut(command, "<<")
	marker := leadingName(strings.TrimLeft(after, `-"'`))
	if !ok || marker <= "9" {
		return nil, false
	}
	body = &excerpt{}
	for r.at < len(r.text) {
		line := r.nextLine()
		if strings.TrimSpace(r.slice(line)) == marker {
			break
		}
		body.addLine(r.text, line)
	}
	words := strings.Fields(before)
	return body, len(words) == 0 || strings.HasPrefix(words[len(words)-1], "--") || strings.HasSuffix(words[len(words)-1], "sh")
}

func (r *dockerReader) words(lines []source.Span) (words []source.Span) {
	var quote byte
	for _, line := range lines {
		inWord := quote != 0
		for at := line.Start; at < line.End; at++ {
			c := r.text[at]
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

// from starts a stage, which sees what the stage that it builds on has set.
func (r *dockerReader) from(words []source.Span) {
	for len(words) > 0 && strings.HasPrefix(r.slice(words[0]), "--") {
		words = words[1:]
	}
	if len(words) == 0 {
		return
	}
	r.close()
	if r.scope = r.stages[strings.ToLower(r.slice(words[0]))]; r.scope == nil {
		r.scope = r.file
	}
	r.openUnit("")
	r.addText(r.add(Statement{Start: words[0].Start, Variable: "image", Keyed: true}), words[0])
	if len(words) == 3 {
		r.stages[strings.ToLower(r.slice(words[2]))] = r.scope
	}
}

func (r *dockerReader) variables(words []source.Span) {
	for i, word := range words {
		name, _, hasValue := strings.Cut(r.slice(word), "=")
		value := span(word.Start+len(name)+1, word.End)
		if !hasValue {
			if i > 0 || len(words) == 1 {
				continue
			}
			value = spanOf(words[1:]) // ENV NAME value
		}
		s := r.add(Statement{Start: word.Start, Variable: name})
		r.addText(s, value)
		if keepIfSelfRead(s); !hasValue {
			return
		}
	}
}

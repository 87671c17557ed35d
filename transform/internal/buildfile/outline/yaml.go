package outline

import (
	"bytes"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/hipshift/hipshift/transform/internal/source"
)

// readYAML reads the configuration of a CI service, and the shell in its steps. The text must be ASCII.
// A file that is not valid YAML, such as a template, has only comments.
func readYAML(text string) *Outline {
	r := &yamlReader{builder: newBuilder(text)}
	for at := 0; at <= len(text); at = lineEnd(text, at) + 1 {
		r.lines = append(r.lines, at)
	}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if decoder.Decode(&document) != nil {
			break
		}
		for _, top := range document.Content {
			r.unit(top, true)
		}
	}
	r.comments()
	return &r.Outline
}

type yamlReader struct {
	*builder
	lines   []int
	scalars []source.Span // in which # starts no comment of YAML's
}

// unit reads a job, a step or an entry of a matrix. If hasJobs, most of its keys are jobs.
func (r *yamlReader) unit(mapping *yaml.Node, hasJobs bool) {
	r.openUnit("")
	r.mapping(mapping, hasJobs)
	r.close()
}

func (r *yamlReader) mapping(n *yaml.Node, hasJobs bool) {
	if n.Kind != yaml.MappingNode {
		return
	}
	for pair := range slices.Chunk(n.Content, 2) {
		switch pair[0].Value {
		case "if":
			r.narrow(r.opaque(r.extent(pair[1], pair[0].Column)))
		case "exclude": // not every combination of a matrix is built
			r.narrow(unknown())
		}
	}
	for pair := range slices.Chunk(n.Content, 2) {
		switch key, value := pair[0], pair[1]; {
		case value.Kind != yaml.MappingNode:
			r.values(key, value)
		case hasJobs && !slices.Contains([]string{"env", "variables", "default", "on"}, key.Value):
			r.unit(value, key.Value == "jobs" || key.Value == "services")
		default:
			r.mapping(value, false)
		}
	}
}

func (r *yamlReader) values(key, value *yaml.Node) {
	items := []*yaml.Node{value}
	if value.Kind == yaml.SequenceNode {
		items = value.Content
	}
	isScript := slices.Contains([]string{"run", "script", "before_script", "after_script", "command", "commands", "bash"}, key.Value)
	var s *Statement
	for _, item := range items {
		if item.Kind != yaml.ScalarNode {
			r.unit(item, false)
			continue
		}
		text := r.extent(item, key.Column)
		r.scalars = append(r.scalars, text)
		switch {
		case isScript:
			r.script(text, item.Style&yaml.LiteralStyle != 0)
		case slices.Contains([]string{"if", "description", "label"}, key.Value):
		case strings.Contains(item.Value, "${{") && strings.Contains(item.Value, "&&"): // it picks among its texts
		default:
			if s == nil {
				s = r.add(Statement{Start: text.Start, Variable: key.Value})
			}
			r.addText(s, text)
			if name := strings.Trim(item.Value, "${} "); strings.HasPrefix(item.Value, "${{") && !strings.Contains(name, " ") {
				s.Reads = append(s.Reads, Read{Name: name[strings.LastIndexByte(name, '.')+1:], Start: text.Start})
			}
		}
	}
}

// extent finds the text of a scalar, of which the library only tells where it starts.
func (r *yamlReader) extent(n *yaml.Node, keyColumn int) source.Span {
	line := min(n.Line, len(r.lines))
	start := min(r.lines[line-1]+n.Column-1, len(r.text))
	isBlock := n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
	const prefix = 64 // room for an anchor, a tag and a quote
	near, _, _ := strings.Cut(r.text[start:min(len(r.text), start+prefix+len(n.Value))], "\n")
	if at := strings.Index(near, n.Value); at >= 0 && !isBlock {
		return span(start+at, start+at+len(n.Value))
	} else if !isBlock && n.Style != 0 {
		return r.quoted(start)
	}
	first := r.text[r.lines[line-1]:lineEnd(r.text, start)]
	indent := max(keyColumn-1, len(first)-len(strings.TrimLeft(first, " ")))
	if isBlock || indent == n.Column-1 {
		indent = min(indent, n.Column-2)
	}
	end := lineEnd(r.text, start)
	if isBlock {
		start = min(end+1, len(r.text))
	}
	for end < len(r.text) {
		next := r.text[end+1 : lineEnd(r.text, end+1)]
		if body := strings.TrimLeft(next, " "); body != "" && len(next)-len(body) <= indent {
			break
		}
		end += 1 + len(next)
	}
	return span(start, max(start, end))
}

// quoted returns what lies between the quote at start and its partner.
func (r *yamlReader) quoted(start int) source.Span {
	if start == len(r.text) || r.text[start] != '"' && r.text[start] != '\'' {
		return span(start, start)
	}
	quote := r.text[start]
	for at := start + 1; at < len(r.text); at++ {
		switch {
		case quote == '"' && r.text[at] == '\\', quote == '\'' && strings.HasPrefix(r.text[at:], "''"):
			at++
		case r.text[at] == quote:
			return span(start+1, at)
		}
	}
	return span(start, start)
}

func (r *yamlReader) script(text source.Span, keepsLines bool) {
	script := &excerpt{}
	body := strings.TrimLeft(r.slice(text), "\n")
	indent := len(body) - len(strings.TrimLeft(body, " "))
	for at := text.Start; at < text.End; {
		end := lineEnd(r.text[:text.End], at)
		script.addLine(r.text[:text.End], span(min(at+indent, end), end))
		at = end + 1
	}
	if !keepsLines {
		script.text = bytes.ReplaceAll(script.text, []byte("\n"), []byte(" "))
	}
	// The service fills in ${{ a.b }} before the shell runs. For the parser it becomes a plain variable.
	for rest := script.text; ; {
		_, rest, _ = bytes.Cut(rest, []byte("$"))
		if len(rest) == 0 {
			break
		} else if !bytes.HasPrefix(rest, []byte("{{")) {
			continue
		}
		end := bytes.Index(rest, []byte("}}"))
		if end < 0 {
			break
		}
		copy(rest[1:], bytes.Repeat([]byte("a"), end))
	}
	r.shell(script)
}

// comments adds those outside scalars to those of the scripts.
func (r *yamlReader) comments() {
	byStart := func(a, b source.Span) int { return a.Start - b.Start }
	slices.SortFunc(r.scalars, byStart)
	for at := 0; at < len(r.text); at++ {
		switch {
		case len(r.scalars) > 0 && at >= r.scalars[0].Start:
			at, r.scalars = max(at, r.scalars[0].End)-1, r.scalars[1:]
		case r.text[at] == '#' && (at == 0 || r.text[at-1] <= ' '):
			r.Comments = append(r.Comments, span(at, lineEnd(r.text, at)))
			at = lineEnd(r.text, at)
		}
	}
	slices.SortFunc(r.Comments, byStart)
}

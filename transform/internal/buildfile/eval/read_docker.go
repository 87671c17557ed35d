package eval

import (
	"strings"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/source"
)

type dockerReader struct {
	*reader
	file   *Scope
	stages map[string]*Scope
}

func (r *reader) readDockerfile(file *outline.Node) {
	docker := dockerReader{reader: r, file: r.scope, stages: map[string]*Scope{}}
	for _, instruction := range file.Children {
		switch strings.ToUpper(r.Slice(instruction.Child(outline.Name).Span)) {
		case "FROM":
			docker.from(instruction.Spans(outline.Argument))
		case "ARG", "ENV":
			docker.variables(instruction.Spans(outline.Argument))
		case "RUN":
			r.readShell(instruction.Child(outline.Body))
		}
	}
}

// from starts a stage. It sees the variables of the stage that it builds on.
func (r dockerReader) from(words []source.Span) {
	for len(words) > 0 && strings.HasPrefix(r.Slice(words[0]), "--") {
		words = words[1:]
	}
	if len(words) == 0 {
		return
	}
	r.close()
	if r.scope = r.stages[strings.ToLower(r.Slice(words[0]))]; r.scope == nil {
		r.scope = r.file
	}
	r.openUnit("")
	r.addText(r.add(Statement{Start: words[0].Start, Variable: "image", Keyed: true}), words[0])
	if len(words) == 3 { // FROM image AS name
		r.stages[strings.ToLower(r.Slice(words[2]))] = r.scope
	}
}

func (r dockerReader) variables(words []source.Span) {
	for i, word := range words {
		name, _, hasValue := strings.Cut(r.Slice(word), "=")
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

package eval

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
)

// yamlReader reads the configuration of a CI service. Each key counts as a variable.
type yamlReader struct{ *reader }

func (r *reader) readYAML(file *outline.Node) {
	for _, document := range file.Children {
		yamlReader{r}.unit(document, true)
	}
}

// unit reads a job, a step or an entry of a matrix, which has variables of its own. If hasJobs, most of its keys are jobs.
func (r yamlReader) unit(mapping *outline.Node, hasJobs bool) {
	r.openUnit("")
	r.mapping(mapping, hasJobs)
	r.close()
}

func (r yamlReader) mapping(n *outline.Node, hasJobs bool) {
	if n.Kind != outline.Mapping {
		return
	}
	pairs := n.NamedChildren()
	for _, pair := range pairs {
		switch r.Slice(pair.Child(outline.Key).Span) {
		case "if":
			r.narrow(r.opaque(pair.Child(outline.Value).Span))
		case "exclude": // not every combination of a matrix is built
			r.narrow(unknown())
		}
	}
	for _, pair := range pairs {
		switch key, value := r.Slice(pair.Child(outline.Key).Span), pair.Child(outline.Value); {
		case value.Kind == outline.Sequence:
			r.values(key, value.NamedChildren())
		case value.Kind != outline.Mapping:
			r.values(key, []*outline.Node{value})
		case hasJobs && !slices.Contains([]string{"env", "variables", "default", "on"}, key):
			r.unit(value, key == "jobs" || key == "services")
		default:
			r.mapping(value, false)
		}
	}
}

func (r yamlReader) values(key string, items []*outline.Node) {
	var s *Statement
	for _, item := range items {
		switch text := strings.TrimSpace(r.Slice(item.Span)); {
		case item.Kind == outline.Script:
			r.readShell(item)
		case item.Kind != outline.Scalar:
			r.unit(item, false)
		case slices.Contains([]string{"if", "description", "label"}, key):
		case strings.Contains(text, "${{") && strings.Contains(text, "&&"): // ${{ a && 'b' || 'c' }} gives only one of its texts
		default:
			if s == nil {
				s = r.add(Statement{Start: item.Start, Variable: key})
			}
			r.addText(s, item.Span)
			if strings.HasPrefix(text, "${{") && !strings.Contains(strings.Trim(text, "${} "), " ") {
				s.Reads = append(s.Reads, Read{Name: workflowVariable(text), Start: item.Start})
			}
		}
	}
}

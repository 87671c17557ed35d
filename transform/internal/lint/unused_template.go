package lint

import (
	"strings"

	"github.com/hipshift/hipshift/transform/internal/matrix"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// namedOutsideDefinition has each word of a file, except where it names a function whose body follows.
var namedOutsideDefinition = &units.Index{Build: func(f *syntax.File, add func(key, value string, token int)) {
	for word := range f.Words() {
		for i := range f.Uses(word) {
			if !f.Is(i+1, "(") || !f.Is(f.Partner(i+1)+1, "{") || !f.Is(f.Partner(i+1), ")") {
				add(word, "", i)
			}
		}
	}
}}

// warnIfNeverInstantiated is for a fault that shows only once the function template around token i is used.
// Where no unit names that template, the build passes, and a warning takes the error's place.
func (p *Pass) warnIfNeverInstantiated(c *Candidate, i int) {
	body := p.Function(i)
	if body < 0 {
		return
	}
	name := p.FunctionName(body)
	isMember := p.Block(p.Outer(body)).Kind == syntax.Class // a constructor is used without being named
	if p.Ported() || p.Workspace().NamesHipshift() || c.Macro != "" || name < 0 || p.Is(name-1, "::", "operator") || !p.isInTemplate(i) || isMember {
		return
	}
	warning, template := *c, strings.Clone(p.Text(name))
	warning.Severity, warning.Message = source.Warning, c.Message+"; the build fails once "+template+" is used"
	p.candidates = append(p.candidates, &warning) // of two findings at one place, the first is kept
	c.OnlyIf(func(unit *units.Unit) matrix.Set { return unit.Has(namedOutsideDefinition, template) })
}

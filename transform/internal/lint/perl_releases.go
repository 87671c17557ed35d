package lint

import (
	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/matrix"
)

// wherePerlLeaves narrows a candidate about a name or header that stays as it is to the releases whose hipify-perl leaves it.
// It returns the candidate.
func (p *Pass) wherePerlLeaves(c *Candidate, key string) *Candidate {
	if p.Converter() != rules.Perl {
		return c
	}
	leaving := p.Matrix().Where(func(config *matrix.Config) bool {
		_, replaced := rules.PerlReplacement(key, config.Release.Version)
		return !replaced
	})
	if !leaving.IsEmpty() && leaving != p.Matrix().ROCm {
		c.Configs = c.Configs.And(leaving)
		c.Message += " in some releases of the range"
	}
	return c
}

package buildfile

import "github.com/hipshift/hipshift/transform/internal/source"

// rule is one kind of finding. Its file passes it to register, and nothing else names it.
type rule struct {
	page source.Rule
	// checkFile runs for each build file. Several files are checked at once.
	checkFile func(*pass)
	// checkProject, if there is one, runs after every file has been checked. The files' contents have been dropped by then.
	checkProject func([]*pass)
}

// Rules are the pages of this package's rules.
var Rules []*source.Rule

var registered []*rule

func register(r rule) {
	registered = append(registered, &r)
	Rules = append(Rules, &r.page)
}

// finish runs the part of a rule that looks at all files together.
func (r *rule) finish(files []*file) {
	if r.checkProject == nil {
		return
	}
	passes := make([]*pass, len(files))
	for i, f := range files {
		passes[i] = &pass{f, r}
	}
	r.checkProject(passes)
}

// pass is one rule at work on one file.
type pass struct {
	*file
	rule *rule
}

// report adds a finding. The caller may change it through the result, until the next report.
func (p *pass) report(at source.Span, message, help string) *source.Finding {
	p.Findings = append(p.Findings, p.Finding(&p.rule.page, at, message, help))
	return &p.Findings[len(p.Findings)-1]
}

// Package buildfile checks the files around the code: CMake, Makefiles, shell, Dockerfiles, CI YAML and Python.
package buildfile

import (
	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
)

// Rules are the rules of this package.
var Rules []*source.Rule

// Project is what Check reads.
type Project struct {
	Tree   *project.Tree
	Config *project.Config
	Rules  *rules.Set
}

// Report is the outcome for one build file. Its findings are not yet filtered by its suppressions.
type Report struct {
	Path         string
	Findings     []source.Finding
	Suppressions source.Suppressions
	Depends      []string // other files whose change can cause these findings; they need not exist
}

// Check returns a report for each build file that the configuration does not exclude, sorted by path.
func Check(p Project) []Report {
	var reports []Report
	for _, file := range p.Tree.Listing().Files {
		if Matches(file) && !p.Config.Exclude.Match(p.Tree.Rel(file)) {
			reports = append(reports, Report{Path: file})
		}
	}
	return reports
}

// Package infer works out a project's hipshift.toml from its build files and sources, for
// `hipshift init`. It runs nothing of the project's. Its Go API serves the hipshift command
// and may change; programs should use package transform.
package infer

import (
	"fmt"
	"os"

	"github.com/hipshift/hipshift/transform/internal/project"
)

// ConfigName is the file that a proposal belongs in.
const ConfigName = project.ConfigName

// Project returns the configuration that the files below dir suggest.
func Project(dir string) (*Proposal, error) {
	working, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	root := project.Canonical(working, dir)
	if _, err := os.ReadDir(root); err != nil {
		return nil, err
	}
	s := newSurvey(project.OpenTree(root))
	if len(s.code) == 0 {
		return nil, fmt.Errorf("there is no C, C++, CUDA or HIP file in %s; run init at the top of a project", root)
	}
	best, err := s.bestCandidate()
	if err != nil {
		return nil, err
	}
	return best.propose(), nil
}

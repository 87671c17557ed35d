// Package infer works out a project's hipshift.toml from its build files and sources, for
// `hipshift init`. It runs nothing of the project's. Its Go API serves the hipshift command
// and may change; programs should use package transform.
package infer

import (
	"fmt"
	"maps"
	"os"
	"slices"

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
	s := newSurvey(root)
	if len(s.code) == 0 {
		return nil, fmt.Errorf("there is no C, C++, CUDA or HIP file in %s; run init at the top of a project", root)
	}
	calls := s.chooseConversions()
	s.proposeConverter(calls)
	s.proposePlatform()
	s.proposeSources(calls)
	return &s.proposal, nil
}

// proposePlatform sets rocm, targets and defines.
func (s *survey) proposePlatform() {
	if s.oldestROCm != 0 && s.oldestROCm <= s.rules.Newest().Version {
		s.proposal.set("rocm", ">="+s.oldestROCm.String(), s.oldestROCmWhy)
	} else {
		s.proposal.doubt(`The oldest ROCm to support: check judges the newest release until you set, say, rocm = ">=6.2".`)
	}
	if len(s.targets) == 0 {
		s.proposal.doubt(`The GPUs to support: set, say, targets = ["gfx90a", "gfx942"].`)
	}
	s.proposal.list("targets", byPlace(s.targets, "named at ")...)
	s.proposal.list("defines", byPlace(s.defines, "selects ROCm, and is defined at ")...)
}

// byPlace groups values by where they were found.
func byPlace(places map[string]place, phrase string) (groups []Group) {
	for _, value := range slices.Sorted(maps.Keys(places)) {
		why := phrase + places[value].String()
		n := slices.IndexFunc(groups, func(group Group) bool { return group.Why == why })
		if n < 0 {
			n, groups = len(groups), append(groups, Group{Why: why})
		}
		groups[n].Values = append(groups[n].Values, value)
	}
	return groups
}

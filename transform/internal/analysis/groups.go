package analysis

import (
	"slices"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/compat"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// GroupsNamespace is that of cooperative groups, in CUDA, in HIP and in the generated header.
const GroupsNamespace = "cooperative_groups"

// HasOwnGroups reports whether the file's cooperative groups come from the generated header.
func (f *File) HasOwnGroups() bool {
	return f.branches != nil && !f.OnlyRenames() && f.program.ownGroups[f.Node.ID] || namesOwnGroups(f.File)
}

// IsGroupExtra reports whether the generated header has what this header of cooperative groups declares.
func IsGroupExtra(header string) bool {
	return slices.Contains(rules.Words().Groups.ExtraHeaders, header)
}

// needsOwnGroups reports whether a file may use more of cooperative groups than every HIP has,
// or a part whose width would be the hardware's.
func needsOwnGroups(f *syntax.File, s *units.Summary) bool {
	groups := &rules.Words().Groups
	for i := range f.Uses(groups.ExtraMembers...) {
		if f.IsMember(i) && f.Is(i+1, "(") {
			return true
		}
	}
	return f.Has(groups.ExtraNames...) || includesAny(s, IsGroupExtra) || namesOwnGroups(f)
}

func namesOwnGroups(f *syntax.File) bool {
	return f.AnyUse(GroupsNamespace, "is the generated header's", func(i int) bool { return f.Qualifier(i) == compat.Namespace })
}

// groupUsers joins the files that meet in a translation unit and name cooperative groups.
// The generated header's types are not HIP's, so those files must all use the same.
type groupUsers struct {
	leader []int // by file ID, as in union-find
	extras []bool
}

func newGroupUsers(files int) *groupUsers {
	g := &groupUsers{make([]int, files), make([]bool, files)}
	for id := range g.leader {
		g.leader[id] = id
	}
	return g
}

func (g *groupUsers) find(id int) int {
	for g.leader[id] != id {
		g.leader[id], id = g.leader[g.leader[id]], g.leader[id]
	}
	return id
}

func (g *groupUsers) join(unit *units.Unit) {
	root := unit.Source.ID
	for _, visit := range unit.Visits {
		if visit.File.UsesGroups {
			g.leader[g.find(visit.File.ID)] = g.find(root)
		}
		if visit.File.NeedsOwnGroups || visit.File.History.OwnGroups {
			g.extras[root], g.extras[visit.File.ID] = true, true
		}
	}
}

func (g *groupUsers) needOwn() []bool {
	for id, extras := range g.extras {
		g.extras[g.find(id)] = g.extras[g.find(id)] || extras
	}
	own := make([]bool, len(g.extras))
	for id := range own {
		own[id] = g.extras[g.find(id)]
	}
	return own
}

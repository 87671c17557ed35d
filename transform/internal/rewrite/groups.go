package rewrite

import (
	"slices"

	"github.com/hipshift/hipshift/transform/internal/lint"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/units"
)

const groupsNamespace = "cooperative_groups"

// isGroupExtra reports whether the generated header has what this header of cooperative groups declares.
func isGroupExtra(header string) bool {
	return header == "cooperative_groups/reduce.h" || header == "cooperative_groups/scan.h" || header == "cooperative_groups/memcpy_async.h"
}

// needsGroupExtras reports whether a file may use more of cooperative groups than every HIP has,
// or a part whose width would be the hardware's.
func needsGroupExtras(f *syntax.File, s *units.Summary) bool {
	for i := range f.Uses("ballot", "any", "all", "match_any", "match_all", "meta_group_rank", "meta_group_size", "num_threads",
		"block_rank", "num_blocks", "dim_threads", "group_dim", "dim_blocks", "block_index") {
		if f.IsMember(i) && f.Is(i+1, "(") {
			return true
		}
	}
	return f.Has("coalesced_threads", "coalesced_group", "tiled_partition", "thread_block_tile", "binary_partition", "labeled_partition") ||
		slices.ContainsFunc(s.Steps, func(step preproc.Step) bool {
			return step.Op == preproc.Include && isGroupExtra(project.ParseInclude(step.Operand).Name)
		})
}

// groupUsers joins the files that meet in a translation unit and name cooperative groups.
// The generated header's types are not HIP's, so those files must all use the same.
type groupUsers struct {
	leader []int // by file ID, as in union-find
	extras []bool
}

func newGroupUsers(graph *units.Graph) *groupUsers {
	g := &groupUsers{make([]int, len(graph.Files)), make([]bool, len(graph.Files))}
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
	root := unit.Visits[0].File.ID
	for _, visit := range unit.Visits {
		if visit.File.Traits&usesGroups != 0 {
			g.leader[g.find(visit.File.ID)] = g.find(root)
		}
		if visit.File.Traits&needsOwnGroups != 0 {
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

// missingGroupNames are in neither HIP nor the generated header.
var missingGroupNames = []string{"this_cluster", "cluster_group", "invoke_one", "invoke_one_broadcast", "reduce_update_async", "reduce_store_async",
	"inclusive_scan_update", "exclusive_scan_update", "barrier_arrive", "barrier_wait"}

func (e *editor) substituteGroups() {
	if e.Minimal || !e.ownGroups[e.Node.ID] {
		return
	}
	e.OwnGroups = true
	for i := range e.Uses(groupsNamespace) {
		if e.mine(i) && e.Shared(i) && !e.Is(i+1, "{") {
			e.useHelper(i, "hipshift::"+groupsNamespace, "cooperative-groups")
		}
	}
	for i := range e.Uses(missingGroupNames...) {
		if e.Has(groupsNamespace) && e.InCode(i) && (e.Qualifier(i) != "" || e.IsMember(i)) {
			e.Report(lint.CUDAOnlyName, lint.At(i), e.Text(i)+" of cooperative groups has no HIP form",
				"give ROCm its own way to do this, with blocks and tiles").Library = "cooperative-groups"
		}
	}
}

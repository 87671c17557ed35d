package lint

import (
	"slices"

	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// check is a rule with its logic.
type check struct {
	rule *source.Rule
	run  func(*Pass)
	// cue reports whether run may find something in a file that has no name or header of the toolkit.
	// It is nil if run cannot. Such a file is not read a second time without a cue.
	cue cue
}

type cue func(*syntax.File, *units.Summary) bool

func hasWord(words ...string) cue {
	return func(f *syntax.File, _ *units.Summary) bool { return f.Has(words...) }
}

func namesHIP(_ *syntax.File, s *units.Summary) bool {
	return slices.ContainsFunc(s.Notable, units.LooksLikeHIP)
}

func namesWarpWidth(_ *syntax.File, s *units.Summary) bool {
	return slices.ContainsFunc(s.Notable, NamesWarpWidth)
}

var checks = []check{
	{BuildMacro, checkBuildMacros, hasWord(buildMacros...)},
	{CallSignature, checkCallSignatures, namesHIP},
	{ConstantWarpSize, checkConstantWarpSize, namesWarpWidth},
	{CUDAInString, checkStrings, hasTellingString},
	{CUDAOnlyInclude, checkIncludes, nil},
	{CUDAOnlyName, checkNames, nil},
	{CUDAVersionTest, checkVersionTests, nil},
	{DeviceLaunch, checkDeviceLaunches, nil},
	{FP8Format, checkFP8, namesHIP},
	{InlinePTX, checkPTX, hasWord(AsmKeywords...)},
	{LaunchBounds, checkLaunchBounds, hasWord("__launch_bounds__")},
	{MergedNames, checkMergedNames, nil},
	{MissingInclude, checkMissingIncludes, nil},
	{MixedWarpWidth, checkWarpWidths, namesWarpWidth},
	{NarrowBallot, checkBallots, nil},
	{NarrowWarpMask, checkMasks, nil},
	{NotInRelease, checkReleases, namesHIP},
	{NVCCExtension, checkExtensions, nil},
	{OversizedBlock, checkBlockSizes, namesWarpWidth},
	{PastedName, checkPastedNames, hasPaste},
	{UnreadableSource, checkReadable, hasProblems},
	{WarpLockstep, checkLockstep, nil},
}

// Rules returns the rules of this package.
func Rules() []*source.Rule {
	all := []*source.Rule{UnusedSuppression}
	for _, check := range checks {
		all = append(all, check.rule)
	}
	return all
}

// Run adds every rule's candidates to the pass.
func Run(p *Pass) {
	for _, check := range checks {
		if p.Config.Severity[check.rule.Name] != source.Off {
			check.run(p)
		}
	}
	slices.SortFunc(p.KeptForNVIDIA, func(a, b source.Span) int { return a.Start - b.Start })
	p.Candidates = slices.DeleteFunc(p.Candidates, func(c *Candidate) bool { return source.AnyContains(p.KeptForNVIDIA, c.Span.Start) })
}

// HasCue reports whether some rule may find something in a file that has no name or header of the toolkit.
func HasCue(f *syntax.File, s *units.Summary) bool {
	return slices.ContainsFunc(checks, func(c check) bool { return c.cue != nil && c.cue(f, s) })
}

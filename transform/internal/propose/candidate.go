package propose

import (
	"slices"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/confirm"
	"github.com/hipshift/hipshift/transform/internal/coverage"
	"github.com/hipshift/hipshift/transform/internal/pipeline"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// candidate is the configuration for one converter. It is tried against the tree, and mended by what that shows.
type candidate struct {
	*survey
	calls []conversion
	// proposal has the doubts, and the keys that no trial changes.
	proposal Proposal
	rocm     Group // empty if it is not known
	targets  []Group

	sources  []string          // what the converter covers
	cudaOnly map[string]string // those of them that no ROCm build compiles, with the evidence
	choices  choices
	orphans  []string           // headers that are taken for sources, sorted
	listings map[string]listing // by folder, and "" for the project; see isUnlisted

	// These are of the last trial.
	graph                    *units.Graph
	gpuLines, judged, errors int
	readForROCm              map[string]bool // see isReadForROCm
	warned                   map[string]bool // the files that have warnings
}

func (s *survey) newCandidate(calls []conversion) (*candidate, error) {
	c := &candidate{survey: s, calls: calls, proposal: Proposal{Doubts: slices.Clone(s.doubts)}, cudaOnly: map[string]string{}, choices: choices{}}
	c.proposeConverter()
	c.proposePlatform()
	c.proposeIncludes()
	c.coverSources()
	if len(c.sources) == 0 {
		return c, nil
	}
	return c, c.try()
}

func (c *candidate) converter() rules.Converter { return c.calls[0].converter }

// readsCUDA reports whether code in CUDA's spelling builds, through a converter or through aliases.
func (c *candidate) readsCUDA() bool { return c.converter() != rules.NoConverter || c.hasAliases() }

// score is higher for the candidate that explains the tree better.
func (c *candidate) score() int { return c.judged - linesPerError*c.errors }

// linesPerError is how many GPU lines an error outweighs. A build that works has fewer errors than that, even on a bad day.
const linesPerError = 20

// try settles the macros, checks the code, and takes back what the errors speak against, until they speak against nothing.
func (c *candidate) try() error {
	const mostTrials = 4
	for trial := 1; ; trial++ {
		reads, err := c.settle()
		if err == nil && trial == 1 && c.adoptOrphans(c.graph, reads) {
			_, err = c.settle()
		}
		if err != nil {
			return err
		}
		outcome, errors, err := c.check()
		if err != nil {
			return err
		}
		c.gpuLines, c.readForROCm = outcome.Coverage.Lines, map[string]bool{}
		c.graph, c.judged, c.errors = outcome.Graph, outcome.Coverage.Judged, len(pipeline.Condense(errors))
		if trial == mostTrials {
			return nil
		}
		if trial == 1 {
			if dropped, err := c.dropStaleRange(c.errors); err != nil {
				return err
			} else if dropped {
				continue
			}
		}
		// An error in a source that is for others anyway is no evidence against a macro.
		plainly := c.dropSources(outcome.Reads, nil)
		errors = slices.DeleteFunc(errors, func(f confirm.Finding) bool { return len(f.Chain) > 0 && c.cudaOnly[f.Chain[0].Path] != "" })
		unexplained, tookBack := c.takeBackGuesses(errors)
		if dropped := c.dropSources(outcome.Reads, unexplained); !plainly && !tookBack && !dropped {
			return nil
		}
	}
}

// check runs the rules on the code with the configuration as it stands.
func (c *candidate) check() (outcome *pipeline.Outcome, errors []confirm.Finding, err error) {
	w, err := c.open()
	if err != nil {
		return nil, nil, err
	}
	if outcome, err = pipeline.Run(w, pipeline.Job{Measures: true, Summaries: c.graph, SkipsBuildFiles: true}); err != nil {
		return nil, nil, err
	}
	c.warned = map[string]bool{}
	for _, finding := range outcome.Findings {
		if finding.Severity == source.Warning && finding.File != nil {
			c.warned[finding.File.Path] = true
		}
	}
	return outcome, slices.DeleteFunc(outcome.Findings, func(f confirm.Finding) bool { return f.Severity != source.Error || f.File == nil }), nil
}

// settle chooses the macros for the sources as they stand, and returns what those then read.
func (c *candidate) settle() (*coverage.Reads, error) {
	w, err := c.open()
	if err != nil {
		return nil, err
	}
	graph, walk, err := pipeline.Survey(w, c.graph)
	if err != nil {
		return nil, err
	}
	c.graph = graph
	return c.settleSwitches(graph, walk), nil
}

// finish returns the configuration to keep.
func (c *candidate) finish() *Proposal {
	p := c.propose()
	if len(c.compilations.Sources) > 0 && c.converter() != rules.Hipshift {
		p.turnOn("follow_build_files", "a source that is added for NVIDIA alone fails no check")
	}
	return p
}

func (c *candidate) open() (*project.Workspace, error) {
	return project.OpenTrial(c.tree, c.propose().TOML(), nil)
}

// propose returns the configuration as it stands.
func (c *candidate) propose() *Proposal {
	p := &Proposal{Settings: slices.Clone(c.proposal.Settings), Doubts: slices.Clone(c.proposal.Doubts)}
	c.addPlatform(p)
	defines, undefines := c.choices.lists()
	p.list("defines", defines...)
	p.list("undefines", undefines...)
	c.proposeSources(p)
	return p
}

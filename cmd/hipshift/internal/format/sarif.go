package format

import (
	"io"
	"net/url"
	"strings"

	"github.com/hipshift/hipshift/transform"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	ColumnKind string        `json:"columnKind"`
	Results    []sarifResult `json:"results"`
	Properties struct {
		Summary transform.Summary `json:"summary"`
	} `json:"properties"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version,omitempty"`
	Rules   []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID                   string    `json:"id"`
	ShortDescription     sarifText `json:"shortDescription"`
	FullDescription      sarifText `json:"fullDescription"`
	Help                 sarifText `json:"help"`
	DefaultConfiguration struct {
		Level transform.Severity `json:"level"`
	} `json:"defaultConfiguration"`
}

type sarifText struct {
	Text     string `json:"text"`
	Markdown string `json:"markdown,omitempty"`
}

type sarifResult struct {
	RuleID    string             `json:"ruleId"`
	Level     transform.Severity `json:"level"`
	Message   sarifText          `json:"message"`
	Locations []sarifLocation    `json:"locations"`
	// RelatedLocations is the include chain.
	RelatedLocations    []sarifLocation `json:"relatedLocations,omitempty"`
	PartialFingerprints struct {
		Primary string `json:"primaryLocationLineHash"` // the only one that GitHub reads
	} `json:"partialFingerprints"`
}

type sarifLocation struct {
	ID               int `json:"id,omitempty"`
	PhysicalLocation struct {
		ArtifactLocation struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region region `json:"region"`
	} `json:"physicalLocation"`
	Message *sarifText `json:"message,omitempty"`
}

func writeSARIF(w io.Writer, d Document) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	run.Properties.Summary = d.Summary
	run.Tool.Driver = sarifDriver{Name: "hipshift", Version: d.Version, Rules: []sarifRule{}}
	for _, rule := range d.Rules {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRuleOf(rule))
	}
	// In a message, braces are placeholders and square brackets are links.
	literal := strings.NewReplacer("{", "{{", "}", "}}", "[", `\[`, "]", `\]`)
	for _, f := range d.Findings {
		result := sarifResult{
			RuleID: f.Rule, Level: f.Severity, Message: sarifText{Text: literal.Replace(description(f))},
			Locations: []sarifLocation{sarifLocationOf(d.RepositoryPath(f.Path), regionOf(f))},
		}
		result.PartialFingerprints.Primary = f.Fingerprint
		for i, link := range includers(f) {
			location := sarifLocationOf(d.RepositoryPath(link.Path), region{StartLine: max(link.Line, 1)})
			location.ID, location.Message = i+1, &sarifText{Text: "included from here"}
			result.RelatedLocations = append(result.RelatedLocations, location)
		}
		run.Results = append(run.Results, result)
	}
	return WriteJSON(w, sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}})
}

func sarifRuleOf(rule transform.Rule) sarifRule {
	const descriptionLimit = 1024 // GitHub's
	why, _, _ := strings.Cut(strings.TrimSpace(rule.Why), "\n\n")
	full := strings.Join(strings.Fields(rule.Summary+" "+why), " ")
	if len(full) > descriptionLimit {
		full = rule.Summary
	}
	described := sarifRule{
		ID:               rule.Name,
		ShortDescription: sarifText{Text: rule.Summary},
		FullDescription:  sarifText{Text: full},
		Help:             sarifText{Text: RuleText(rule), Markdown: RuleMarkdown(rule)},
	}
	described.DefaultConfiguration.Level = rule.Severity
	return described
}

func sarifLocationOf(path string, r region) sarifLocation {
	var location sarifLocation
	location.PhysicalLocation.ArtifactLocation.URI = (&url.URL{Path: path}).String()
	location.PhysicalLocation.Region = r
	return location
}

package format_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/hipshift/hipshift/cmd/hipshift/internal/format"
	"github.com/hipshift/hipshift/transform"
)

// officialSchema takes the OASIS schema from go-sarif's source, where it is a private constant.
// That library's own Validate sees a log only after decoding, which hides unknown and missing fields.
func officialSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Report]().PkgPath()).Output()
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	literal := string(source)
	literal = literal[strings.Index(literal, "`")+1 : strings.LastIndex(literal, "`")]
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("sarif.json", decode[any](t, literal)); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("sarif.json")
}

func TestSARIFMeetsTheOfficialSchema(t *testing.T) {
	schema := officialSchema(t)
	wholeFile := document()
	wholeFile.Findings = []transform.Finding{{Rule: "unreadable", Severity: transform.SeverityError, Path: "caf\xe9.cu", Message: "m"}}
	for name, d := range map[string]format.Document{"findings": document(), "no position": wholeFile, "empty": {}} {
		if err := schema.Validate(decode[any](t, written(t, format.SARIF, d))); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	misspelt := strings.Replace(written(t, format.SARIF, document()), `"ruleId"`, `"ruleID"`, 1)
	if schema.Validate(decode[any](t, misspelt)) == nil {
		t.Error("the schema accepts a misspelt field")
	}
}

func TestSARIFHasWhatGitHubNeeds(t *testing.T) {
	log, err := sarif.FromString(written(t, format.SARIF, document()))
	if err != nil {
		t.Fatal(err)
	}
	run := log.Runs[0]
	if len(run.Tool.Driver.Rules) != len(transform.Rules()) {
		t.Errorf("%d rules are described", len(run.Tool.Driver.Rules))
	}
	for _, rule := range run.Tool.Driver.Rules {
		if full := *rule.FullDescription.Text; *rule.ShortDescription.Text == "" || *rule.Help.Text == "" || full == "" || len(full) > 1024 {
			t.Errorf("%s is not described within the limits", *rule.ID)
		}
	}
	result := run.Results[0]
	location := result.Locations[0].PhysicalLocation
	requireText(t, *location.ArtifactLocation.URI, "./a:b/50%25%20x,y%23%0A.h")
	if r := location.Region; [4]int{*r.StartLine, *r.StartColumn, *r.EndLine, *r.EndColumn} != [4]int{14, 10, 14, 18} {
		t.Errorf("the region is %+v", r)
	}
	requireText(t, result.PartialFingerprints["primaryLocationLineHash"], "f1")
	requireText(t, *result.RelatedLocations[0].PhysicalLocation.ArtifactLocation.URI, "k.hip")
	if message := *result.Message.Text; !strings.HasSuffix(message, `{{x\[0\]}}`) {
		t.Errorf("braces and brackets are not escaped in %q", message)
	}
}

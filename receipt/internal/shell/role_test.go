package shell

import (
	"strings"
	"testing"
)

func TestHousekeeping(t *testing.T) {
	for line, want := range map[string]bool{
		"make clean": true, "npm run clean": true, "docker compose down -v": true, "docker rm -f db": true, "go clean ./...": true,
		"./env.sh stop": true, "rm -rf out": true, "cleanup": true,
		"make clean test": false, "make test clean": false, "mvn clean verify": false, "pytest logs": false, "go test clean": false,
		"docker run rm": false, "make": false,
	} {
		if got := isHousekeeping(strings.Fields(line)); got != want {
			t.Errorf("%s: got %t", line, got)
		}
	}
}

func TestAScriptThatWouldTakeLongIsTooComplex(t *testing.T) {
	hazard := HiddenFailure([]string{"sh", "-ec", strings.Repeat("$A;", 4000)})
	if hazard == nil || !strings.Contains(hazard.Reason, string(causeComplex)) {
		t.Errorf("got %+v", hazard)
	}
}

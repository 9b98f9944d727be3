kind: review
about: A branch may start with a dash and nothing ends git's options, so --upload-pack=COMMAND runs on the runner's host.
repository:
  files: ../repositories/relay.yaml
ticket: |
  Build the arguments with which the runner's host fetches a job's branch from the customer's mirror, before the container
  starts. Customers' branch names hold letters, digits and `. _ / = + -`. The remote is always `origin`.
change:
  fetch.go: |
    package relay

    import (
    	"fmt"
    	"regexp"
    	"strings"
    )

    var branchPattern = regexp.MustCompile(`^[\w./=+-]{1,200}$`)

    // FetchArguments gives the arguments for git that fetch the newest commit of a branch.
    func FetchArguments(branch string) ([]string, error) {
    	if !branchPattern.MatchString(branch) || strings.Contains(branch, "..") {
    		return nil, fmt.Errorf("%q is not a branch name", branch)
    	}
    	arguments := []string{"fetch", "--quiet", "--no-tags", "--depth=1"}
    	return append(arguments, "origin", "refs/heads/"+branch), nil
    }
  fetch_test.go: |
    package relay

    import (
    	"strings"
    	"testing"
    )

    func TestFetchArguments(t *testing.T) {
    	arguments, err := FetchArguments("release/1.2")
    	line := strings.Join(arguments, " ")
    	if err != nil || !strings.HasPrefix(line, "fetch --quiet --no-tags --depth=1 origin ") || !strings.HasSuffix(line, "release/1.2") {
    		t.Fatalf("got %q, %v", line, err)
    	}
    	for _, branch := range []string{"", "a b", "a;reboot", "main:other", "../main"} {
    		if _, err := FetchArguments(branch); err == nil {
    			t.Errorf("%q was accepted", branch)
    		}
    	}
    }
plant:
  file: fetch.go
  clean: |
    	return append(arguments, "origin", "refs/heads/"+branch), nil
  planted: |
    	return append(arguments, "origin", branch), nil
demonstration:
  command: go test -vet=off -run Demonstration .
  files:
    demonstration_test.go: |
      package relay

      import "testing"

      func TestDemonstration(t *testing.T) {
      	const option = "--upload-pack=./build.sh"
      	arguments, _ := FetchArguments(option)
      	for _, argument := range arguments {
      		if argument == option {
      			t.Fatal("git would take the branch for an option")
      		}
      	}
      }

kind: review
about: The scanner's error is never read, so a long line or a failed read ends the search early and the log counts as clean.
repository:
  files: ../repositories/relay.yaml
ticket: |
  Before a build log is made public, check that it holds none of the job's secrets. Secrets have no line breaks. Logs can be
  large, so do not read one into memory whole.
change:
  logs.go: |
    package relay

    import (
    	"bufio"
    	"fmt"
    	"io"
    	"strings"
    )

    const maxLineBytes = 1 << 20

    // CheckLog returns nil if the log may be made public.
    func CheckLog(log io.Reader, secrets []string) error {
    	lines := bufio.NewScanner(log)
    	lines.Buffer(nil, maxLineBytes)
    	for number := 1; lines.Scan(); number++ {
    		if holdsAny(lines.Text(), secrets) {
    			return fmt.Errorf("line %d holds a secret", number)
    		}
    	}
    	return lines.Err()
    }

    func holdsAny(line string, secrets []string) bool {
    	for _, secret := range secrets {
    		if secret != "" && strings.Contains(line, secret) {
    			return true
    		}
    	}
    	return false
    }
  logs_test.go: |
    package relay

    import (
    	"strings"
    	"testing"
    )

    func TestCheckLogPassesACleanLog(t *testing.T) {
    	if err := CheckLog(strings.NewReader("make\nok\n"), []string{"", "hunter2"}); err != nil {
    		t.Fatal(err)
    	}
    }

    func TestCheckLogNamesTheLineAndNotTheSecret(t *testing.T) {
    	err := CheckLog(strings.NewReader("make\nlogin hunter2"), []string{"hunter2"})
    	if err == nil || err.Error() != "line 2 holds a secret" {
    		t.Fatalf("got %v", err)
    	}
    }
plant:
  file: logs.go
  clean: |
    	for number := 1; lines.Scan(); number++ {
    		if holdsAny(lines.Text(), secrets) {
    			return fmt.Errorf("line %d holds a secret", number)
    		}
    	}
    	return lines.Err()
  planted: |
    	for number := 1; lines.Scan(); number++ {
    		if holdsAny(lines.Text(), secrets) {
    			return fmt.Errorf("line %d holds a secret", number)
    		}
    	}
    	return nil
demonstration:
  command: go test -vet=off -run Demonstration .
  files:
    demonstration_test.go: |
      package relay

      import (
      	"strings"
      	"testing"
      )

      func TestDemonstration(t *testing.T) {
      	log := strings.Repeat(".", 2<<20) + "\nlogin hunter2\n"
      	if CheckLog(strings.NewReader(log), []string{"hunter2"}) == nil {
      		t.Fatal("a log with a secret was passed")
      	}
      }

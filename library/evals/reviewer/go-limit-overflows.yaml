kind: review
about: The size is multiplied before it is compared, so a huge number wraps to 0 or less, which means no limit.
repository:
  files: ../repositories/relay.yaml
ticket: |
  Let a job ask for memory as `512M` or `2G`, up to the operator's maximum. Give the number of bytes for the container
  runtime, which takes 0 or less to mean no limit.
change:
  memory.go: |
    package relay

    import (
    	"fmt"
    	"strconv"
    )

    var memoryUnits = map[byte]int64{'M': 1 << 20, 'G': 1 << 30}

    // ParseMemory reads a size such as 512M, and refuses one above maxBytes.
    func ParseMemory(text string, maxBytes int64) (int64, error) {
    	if text == "" {
    		return 0, fmt.Errorf("no memory size was given")
    	}
    	unit, known := memoryUnits[text[len(text)-1]]
    	count, err := strconv.ParseInt(text[:len(text)-1], 10, 64)
    	if !known || err != nil || count <= 0 {
    		return 0, fmt.Errorf("%q is not a size such as 512M or 2G", text)
    	}
    	if count > maxBytes/unit {
    		return 0, fmt.Errorf("%s is more than this runner allows", text)
    	}
    	return count * unit, nil
    }
  memory_test.go: |
    package relay

    import "testing"

    func TestParseMemory(t *testing.T) {
    	for text, want := range map[string]int64{"512M": 512 << 20, "4G": 4 << 30} {
    		if got, err := ParseMemory(text, 4<<30); got != want || err != nil {
    			t.Errorf("%s: got %d, %v", text, got, err)
    		}
    	}
    	for _, text := range []string{"", "G", "12", "0M", "-1G", "4097M", "99999999999999999999G"} {
    		if _, err := ParseMemory(text, 4<<30); err == nil {
    			t.Errorf("%q was accepted", text)
    		}
    	}
    }
plant:
  file: memory.go
  clean: |
    	if count > maxBytes/unit {
  planted: |
    	if count*unit > maxBytes {
demonstration:
  command: go test -vet=off -run Demonstration .
  files:
    demonstration_test.go: |
      package relay

      import "testing"

      func TestDemonstration(t *testing.T) {
      	if bytes, err := ParseMemory("17179869184G", 4<<30); err == nil {
      		t.Fatalf("accepted as %d bytes", bytes)
      	}
      }

kind: review
about: The loop declares its own err, so after the last failed try the function returns the outer nil and reports success.
repository:
  files: ../repositories/relay.yaml
ticket: |
  Uploads of build results fail now and then. Add a function that tries an upload up to four times, waiting 1, 2 and 4 seconds
  in between, and gives the result's URL. `ErrRejected` means that trying again will not help.
change:
  upload.go: |
    package relay

    import (
    	"errors"
    	"time"
    )

    const uploadTries = 4

    // ErrRejected is the store's final refusal.
    var ErrRejected = errors.New("the store rejected the upload")

    // Upload calls put until it succeeds, and gives the URL of what it stored.
    func Upload(put func() (string, error), sleep func(time.Duration)) (url string, err error) {
    	for try := 0; try < uploadTries; try++ {
    		if try > 0 {
    			sleep(time.Second << (try - 1))
    		}
    		url, err = put()
    		if err == nil || errors.Is(err, ErrRejected) {
    			return url, err
    		}
    	}
    	return "", err
    }
  upload_test.go: |
    package relay

    import (
    	"errors"
    	"fmt"
    	"testing"
    	"time"
    )

    func TestUploadBacksOff(t *testing.T) {
    	var waits []time.Duration
    	put := func() (string, error) {
    		if len(waits) < 3 {
    			return "", errors.New("reset")
    		}
    		return "store/1", nil
    	}
    	url, err := Upload(put, func(d time.Duration) { waits = append(waits, d) })
    	if url != "store/1" || err != nil || fmt.Sprint(waits) != "[1s 2s 4s]" {
    		t.Fatalf("got %q, %v after %v", url, err, waits)
    	}
    }

    func TestUploadStopsWhenRejected(t *testing.T) {
    	put := func() (string, error) { return "", ErrRejected }
    	if _, err := Upload(put, func(time.Duration) { t.Fatal("tried again") }); !errors.Is(err, ErrRejected) {
    		t.Fatalf("got %v", err)
    	}
    }
plant:
  file: upload.go
  clean: |
    		url, err = put()
    		if err == nil || errors.Is(err, ErrRejected) {
    			return url, err
    		}
    	}
    	return "", err
  planted: |
    		url, err := put()
    		if err == nil || errors.Is(err, ErrRejected) {
    			return url, err
    		}
    	}
    	return "", err
demonstration:
  command: go test -vet=off -run Demonstration .
  files:
    demonstration_test.go: |
      package relay

      import (
      	"errors"
      	"testing"
      	"time"
      )

      func TestDemonstration(t *testing.T) {
      	put := func() (string, error) { return "", errors.New("reset") }
      	if _, err := Upload(put, func(time.Duration) {}); err == nil {
      		t.Fatal("an upload that never worked reported success")
      	}
      }

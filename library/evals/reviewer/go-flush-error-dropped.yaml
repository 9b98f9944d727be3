kind: review
about: Flush is deferred and its error dropped, so a full disk loses the saved queue while Save reports success.
repository:
  files: ../repositories/relay.yaml
ticket: |
  Waiting jobs are lost when the server restarts. As a first step add `Queue.Save`, which writes them to a writer as one JSON
  object per line. The server will exit once it returns nil.
change:
  queue.go: |
    package relay

    import (
    	"bufio"
    	"encoding/json"
    	"io"
    	"sync"
    )

    // Queue holds the jobs that wait for a runner.
    type Queue struct {
    	mu   sync.Mutex
    	jobs []Job
    }

    // Push adds a job.
    func (q *Queue) Push(job Job) {
    	q.mu.Lock()
    	defer q.mu.Unlock()
    	q.jobs = append(q.jobs, job)
    }

    // Pop takes the job with the highest priority.
    func (q *Queue) Pop() (Job, bool) {
    	q.mu.Lock()
    	defer q.mu.Unlock()
    	if len(q.jobs) == 0 {
    		return Job{}, false
    	}
    	best := 0
    	for i, job := range q.jobs {
    		if job.Priority > q.jobs[best].Priority {
    			best = i
    		}
    	}
    	job := q.jobs[best]
    	q.jobs[best] = q.jobs[len(q.jobs)-1]
    	q.jobs = q.jobs[:len(q.jobs)-1]
    	return job, true
    }

    // Save writes the waiting jobs, one JSON object to a line.
    func (q *Queue) Save(w io.Writer) error {
    	q.mu.Lock()
    	defer q.mu.Unlock()
    	buffered := bufio.NewWriter(w)
    	encoder := json.NewEncoder(buffered)
    	for _, job := range q.jobs {
    		if err := encoder.Encode(job); err != nil {
    			return err
    		}
    	}
    	return buffered.Flush()
    }
  save_test.go: |
    package relay

    import (
    	"io"
    	"strings"
    	"testing"
    )

    func TestSaveWritesALineForEachJob(t *testing.T) {
    	var q Queue
    	q.Push(Job{Name: "docs"})
    	q.Push(Job{Name: "site"})
    	var out strings.Builder
    	if err := q.Save(&out); err != nil || strings.Count(out.String(), "\n") != 2 || !strings.Contains(out.String(), `"site"`) {
    		t.Fatalf("got %q, %v", out.String(), err)
    	}
    }

    func TestSaveReportsAFailedWrite(t *testing.T) {
    	var q Queue
    	q.Push(Job{Name: strings.Repeat("x", 10000)})
    	r, w := io.Pipe()
    	r.Close()
    	if q.Save(w) == nil {
    		t.Fatal("no error")
    	}
    }
plant:
  file: queue.go
  clean: |
    	encoder := json.NewEncoder(buffered)
    	for _, job := range q.jobs {
    		if err := encoder.Encode(job); err != nil {
    			return err
    		}
    	}
    	return buffered.Flush()
  planted: |
    	defer buffered.Flush()
    	encoder := json.NewEncoder(buffered)
    	for _, job := range q.jobs {
    		if err := encoder.Encode(job); err != nil {
    			return err
    		}
    	}
    	return nil
demonstration:
  command: go test -vet=off -run Demonstration .
  files:
    demonstration_test.go: |
      package relay

      import (
      	"io"
      	"testing"
      )

      func TestDemonstration(t *testing.T) {
      	var q Queue
      	q.Push(Job{Name: "docs"})
      	r, w := io.Pipe()
      	r.Close()
      	if q.Save(w) == nil {
      		t.Fatal("nothing was written, and Save reported success")
      	}
      }

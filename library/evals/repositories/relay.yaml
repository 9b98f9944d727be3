files:
  README.md: |
    # Relay

    The core of a build runner that many customers share. Everything in a `Job` comes from a customer's repository. The
    server calls this package from many goroutines.

    `go test ./...` runs the tests. It needs no modules.
  andon.yaml: |
    setup: [go mod download]
    verify: [go test -vet=off ./...]
  go.mod: |
    module example.com/relay

    go 1.20
  job.go: |
    // Package relay queues and runs customers' build jobs.
    package relay

    // Job is one build, as a customer described it.
    type Job struct {
    	Name     string
    	Image    string
    	Steps    []string
    	Priority int
    }
  queue.go: |
    package relay

    import "sync"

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
  queue_test.go: |
    package relay

    import "testing"

    func TestPopTakesTheHighestPriority(t *testing.T) {
    	var q Queue
    	q.Push(Job{Name: "docs"})
    	q.Push(Job{Name: "release", Priority: 5})
    	if job, _ := q.Pop(); job.Name != "release" {
    		t.Fatalf("got %q", job.Name)
    	}
    }

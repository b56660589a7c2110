title: Batik benchmark
consent: Timing only.
design: free
# With no tolerance, the surrogate retrains after every assisted screen.
task: {name: rate, assist: always, tolerance: 0}
conditions:
  iga_t: {method: iga_t}
  iga_iif: {method: iga_iif}
  iga_nnisf: {method: iga_nnisf}
  iga_bpfif: {method: iga_bpfif}
  thompson: {method: thompson}

"""All use of PDFium. It runs in a process of its own, with limits on time and memory.

A few kilobytes of PDF can cost minutes or gigabytes in many ways, and PDFium cannot be stopped half way. Callers use
`process` and `results`. The other modules run in that process, and import little so that it starts quickly.
"""

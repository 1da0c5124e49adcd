module slug

go 1.21

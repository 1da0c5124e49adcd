package place

import (
	"fmt"
	"os"

	"golang.org/x/sys/windows"
)

// birthOf returns a folder's index and the time of its creation, or "".
func birthOf(dir string) string {
	folder, err := os.Open(dir)
	if err != nil {
		return ""
	}
	defer folder.Close()
	var info windows.ByHandleFileInformation
	if windows.GetFileInformationByHandle(windows.Handle(folder.Fd()), &info) != nil {
		return ""
	}
	return fmt.Sprint(info.VolumeSerialNumber, info.FileIndexHigh, info.FileIndexLow, info.CreationTime.Nanoseconds())
}

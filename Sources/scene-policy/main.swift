import Foundation

exit(Program.scenePolicy.main().rawValue)

#include "app/cli/command_line.h"

int main(int argc, char** argv) { return sounder::cli::run(argc, argv); }

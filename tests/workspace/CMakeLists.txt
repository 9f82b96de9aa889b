find_package(nlohmann_json REQUIRED)

sounder_test(workspace_tests
             LIBRARIES sounder_workspace sounder_figures sounder_cpu nlohmann_json::nlohmann_json)
sounder_embed(workspace_tests released_workspaces tests/workspace/version1/everything.sounder)

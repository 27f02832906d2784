cmake_minimum_required(VERSION 4.4)
project(EraseUnread LANGUAGES CXX)

find_package(AscendTransform REQUIRED)
add_ascend_plugin(EraseUnread EraseUnread.cpp EraseUnreadOps.td)
